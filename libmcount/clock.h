// A thread's clock: charges the time between hooks, less whatever the thread did not spend on a
// CPU. Usable from hooks and signal handlers, by the thread itself unless said otherwise.
#ifndef MCX_CLOCK_H
#define MCX_CLOCK_H

#include "libmcount/thread.h"

// Starts the clock for the calling thread, and accounts for the last moments of an ended one.
void mcx_clock_open(struct mcx_state *thread);
void mcx_clock_close(struct mcx_state *thread);

// Charges the time since the last charge to the top frame's account. After a jump that frame may be
// dead, so the time waits in `since_jump`.
void mcx_clock_charge(struct mcx_state *thread);

// The same, with a check against the CPU clock however short the gap.
void mcx_clock_settle(struct mcx_state *thread);

// The top frame has turned out not to be the running one. Unless a jump was seen, nobody knows how
// much of the last charge was really its own.
void mcx_clock_doubt(struct mcx_state *thread);

// Charges the time since the last charge to the runtime's overhead.
void mcx_clock_discount(struct mcx_state *thread);

// Lets gaps take the fast path again, if anything may.
void mcx_clock_set_fast_limit(struct mcx_state *thread);

// The thread's own time at the last charge.
static inline uint64_t mcx_clock_now(const struct mcx_state *thread)
{
    return thread->last - thread->excluded;
}

// Any thread may take one.
struct mcx_clock_reading {
    uint64_t cpu_ns;
    uint64_t uncharged;             // ticks since the last charge
    const struct mcx_path *account; // whose they are
};

struct mcx_clock_reading mcx_clock_read(const struct mcx_state *thread);

#endif
