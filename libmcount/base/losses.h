// The tally of what the profile lacks. Usable anywhere.
#ifndef MCX_LOSSES_H
#define MCX_LOSSES_H

#include "gmon/profile.h"

void mcx_lose(enum mcx_loss_kind kind);
uint64_t mcx_lost(enum mcx_loss_kind kind);

void mcx_losses_put_back(enum mcx_loss_kind kind, uint64_t amount);

// Forgets losses of past events. Those that still affect new data stay.
void mcx_losses_reset(void);

// A child has new records and threads, so it keeps only the losses that concern the code.
void mcx_losses_forked(void);

#endif
