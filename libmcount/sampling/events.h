// MCOUNTX_EVENT: a perf_event counter that sends the sampler's signal in place of the timer. Usable
// from hooks and signal handlers.
#ifndef MCX_EVENTS_H
#define MCX_EVENTS_H

#include "libmcount/thread.h"

// Why the chosen event cannot be counted here, or NULL if it can.
const char *mcx_events_obstacle(void);

bool mcx_events_start(struct mcx_state *thread);
void mcx_events_stop(struct mcx_state *thread);

// How many events there have been since the last time.
uint64_t mcx_events_take(struct mcx_state *thread);

#endif
