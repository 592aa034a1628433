// Starts and stops the sampling of a thread. Usable from hooks and signal handlers.
#ifndef MCX_SAMPLER_H
#define MCX_SAMPLER_H

#include "libmcount/track/thread.h"

// At start-up. Says so if sampling was asked for and cannot be done.
void mcx_sampler_prepare(void);

// Starts sampling a new thread. `earlier` is the state that it goes on from.
void mcx_sampler_greet(struct mcx_thread *thread, const struct mcx_thread *earlier);

void mcx_sampler_stop(struct mcx_thread *thread);

// Puts right whatever the program may have changed: the alternate stack, the handler or the mask.
// Signals are blocked, and `mask` is the one to restore.
void mcx_sampler_recheck(struct mcx_thread *thread, uint64_t *mask);

// The CPU time for which samples should have come, and did not. Any thread may ask.
uint64_t mcx_sampler_missed_ns(const struct mcx_thread *thread);

#endif
