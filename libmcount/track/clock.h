// A thread's clock: measures the time between hooks, less whatever the thread did not spend on a
// CPU. Usable from hooks and signal handlers.
#ifndef MCX_CLOCK_H
#define MCX_CLOCK_H

#include "libmcount/track/thread.h"

// Starts the clock for the calling thread, and accounts for the last moments of an ended one.
void mcx_clock_open(struct mcx_thread *thread);
void mcx_clock_close(struct mcx_thread *thread);

// For a forked child, whose time so far is that of the calls that it has inherited.
void mcx_clock_open_at_fork(struct mcx_thread *thread);

// For calibration: no gap is ever checked.
void mcx_clock_trust(struct mcx_thread *thread);

// Adds the time since the last charge to `ticks`, and returns it. If `settle`, it is checked
// against the CPU clock however short it is. Under MCOUNTX_EVENT, `ticks` gets the events instead,
// so paths' ticks and the hooks' calibrated shares of them are all in events.
uint64_t mcx_clock_charge(struct mcx_thread *thread, uint64_t *ticks, bool settle);

// Charges the time since the last charge to the runtime's overhead.
void mcx_clock_discount(struct mcx_thread *thread);

// The fast paths' charge. False if the gap is too long for that.
MCX_INLINE bool mcx_clock_charge_quickly(struct mcx_thread *thread, uint64_t *ticks, uint64_t *now)
{
    struct mcx_clock *clock = MCX_OWN(thread, clock);
    if (MCX_UNLIKELY(!clock->fast_limit))
        return false;
    *now = mcx_arch_counter();
    uint64_t gap = *now - clock->last;
    if (MCX_UNLIKELY(gap >= clock->fast_limit))
        return false;
    // Adding, unlike storing, keeps what a signal handler's hooks have charged meanwhile.
    mcx_arch_add(&clock->last, gap);
    mcx_arch_add(ticks, gap);
    return true;
}

// Whether the calling thread has blocked, as against being put off the CPU, since the last call
// with this count.
bool mcx_has_blocked(uint32_t *blockings);

// Sends every timed hook to the slow path, or stops doing so.
void mcx_clock_hold(struct mcx_thread *thread, bool held);

// Sends the thread's next timed hook to the slow path. Any thread may call it.
void mcx_clock_summon(struct mcx_thread *thread);

// The time that the thread's calls have had, up to the last charge.
static inline uint64_t mcx_clock_own_time(const struct mcx_thread *thread)
{
    return thread->clock.last - thread->clock.excluded;
}

// Any thread may take one.
struct mcx_clock_reading {
    uint64_t now; // the timer
    uint64_t cpu_ns;
    uint64_t uncharged; // ticks since the last charge
    uint64_t waiting;   // and those off the CPU
};

struct mcx_clock_reading mcx_clock_read(const struct mcx_thread *thread);

#endif
