// Decides when a running program writes its profile.
#ifndef MCX_CHECKPOINTS_H
#define MCX_CHECKPOINTS_H

#include <stdbool.h>
#include <stdint.h>

void mcx_checkpoints_start(void);

// The host may leave with no word to the runtime, so a plugin's calls are worth one as they end.
void mcx_checkpoints_follow_calls(void);

// How long a thread that has been blocked since that reading of the timer is to stay so
// before it calls the next function. 0 if it need not.
uint64_t mcx_checkpoints_patience_ns(uint64_t blocked_at);

// Writes a slice of a checkpoint, if one is under way or none has begun since then.
void mcx_checkpoints_at_rest(uint64_t blocked_at);

#endif
