#include "libmcount/track/pulse.h"

#include "libmcount/base/timer.h"

static mcx_pulse_handler *handle;
static uint64_t period;
static uint64_t last __attribute__((aligned(8)));
static bool following, outermost;

void mcx_pulse_set_period(uint64_t period_ns)
{
    period = mcx_ticks_from_ns(period_ns);
}

void mcx_pulse_start(mcx_pulse_handler *handler, uint64_t period_ns)
{
    mcx_pulse_set_period(period_ns);
    last = mcx_timer_read();
    MCX_STORE(handle, handler);
}

void mcx_pulse_follow_calls(bool follow)
{
    following = follow;
}

bool mcx_pulse_note_outermost(void)
{
    if (following)
        outermost = true;
    return following;
}

void mcx_pulse(const struct mcx_thread *thread)
{
    const uint64_t before = last, now = thread->clock.last;
    // Threads' readings are a little out of order, and a counter may be set back a long way.
    if (!MCX_LOAD(handle) || (now - before + period < 2 * period && !outermost) ||
        !MCX_SWAP_IF(last, before, now))
        return;
    const bool after_call = outermost;
    outermost = false;
    handle(after_call);
}
