// Keeps a bounded set of a thread's longest calls and runs of regions, in which no function and no
// part of the run crowds out the rest. Usable from hooks and signal handlers.
#ifndef MCX_TIMELINE_H
#define MCX_TIMELINE_H

#include "libmcount/track/thread.h"

enum { MCX_MOST_SLOW_CALLS = 1024 };

// Shorter calls are never kept, and longer ones always end on a slow path.
uint64_t mcx_slow_ticks(void);

// A call with the same path and start as a recent one replaces that. `call` is changed.
void mcx_timeline_offer(struct mcx_thread *thread, struct mcx_slow_call *call);

void mcx_timeline_clear(struct mcx_thread *thread);

// Copies them, and returns how many. Any thread may ask.
size_t mcx_timeline_copy(const struct mcx_thread *thread, struct mcx_slow_call *calls);

#endif
