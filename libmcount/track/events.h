// MCOUNTX_EVENT: a thread's perf_event counter. The clock charges its events to call paths in place
// of time, and its overflows bring the samples. Usable from hooks and signal handlers.
#ifndef MCX_EVENTS_H
#define MCX_EVENTS_H

#include "libmcount/track/thread.h"

// Why the chosen event cannot be counted here, or NULL if it can.
const char *mcx_events_obstacle(void);

// The counter sends `signal` about a thousand times a second, unless that is 0.
bool mcx_events_start(struct mcx_thread *thread, int signal);
void mcx_events_stop(struct mcx_thread *thread);

// A hardware counter overflows in user code, but its signal may come after a system call has begun,
// and interrupt it. So the counter is muted during a blocking call. If a jump leaves that call,
// the next charge ends the muting.
void mcx_events_mute(struct mcx_thread *thread, bool muted);

// Closes the counters that a forked child has inherited, which it knows by their signal.
void mcx_events_forked(int signal);

// Returns the events since the last charge, which then count as charged.
uint64_t mcx_events_charge(struct mcx_thread *thread);

// Charges them to the runtime's overhead.
void mcx_events_discount(struct mcx_thread *thread);

// The same number, for any thread to ask. Needs the output lock.
uint64_t mcx_events_uncharged(const struct mcx_thread *thread);

#endif
