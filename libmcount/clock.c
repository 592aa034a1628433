#include "libmcount/clock.h"

#include "libmcount/base/sys.h"
#include "libmcount/options.h"
#include "libmcount/timer.h"

// Reading the CPU clock is a system call, so only gaps above a limit are checked. The limit drops
// when a check finds time missing, and creeps back up while none does.
enum { LOWEST_LIMIT_NS = 2000, HIGHEST_LIMIT_NS = 100000, CHECK_PERIOD_NS = 2000000 };

void mcx_clock_set_fast_limit(struct mcx_state *thread)
{
    thread->fast_limit = mcx_timer_is_counter && !thread->jumped ? thread->clock.gap_limit : 0;
}

void mcx_clock_open(struct mcx_state *thread)
{
    struct mcx_thread_clock *clock = &thread->clock;
    uint64_t own_time = mcx_clock_now(thread);
    clock->gap_limit = mcx_options.wall ? INT64_MAX : mcx_ticks_from_ns(LOWEST_LIMIT_NS);
    clock->checked_at = thread->last = mcx_timer_read();
    clock->checked_cpu = mcx_sys_clock(CLOCK_THREAD_CPUTIME_ID);
    thread->excluded = thread->last - own_time;
    mcx_clock_set_fast_limit(thread);
}

static uint64_t unchecked_ticks(const struct mcx_state *thread)
{
    return mcx_excess(thread->last, thread->clock.checked_at);
}

void mcx_clock_close(struct mcx_state *thread)
{
    thread->clock.cpu.value += mcx_ns_from_ticks(unchecked_ticks(thread));
    thread->clock.checked_at = thread->last;
}

static void adapt_limit(struct mcx_state *thread, uint64_t elapsed, uint64_t gap, uint64_t missing)
{
    uint64_t lowest = mcx_ticks_from_ns(LOWEST_LIMIT_NS);
    uint64_t limit = thread->clock.gap_limit;
    // Could the thread have been away during one of the gaps that were not checked?
    if (missing > lowest + elapsed / 256 && mcx_excess(elapsed, gap) > lowest)
        limit = lowest;
    else
        limit = mcx_min(limit + limit / 8 + 1, mcx_ticks_from_ns(HIGHEST_LIMIT_NS));
    thread->clock.gap_limit = limit;
    mcx_clock_set_fast_limit(thread);
}

// Returns the ticks since the last check that the thread did not spend running.
static uint64_t check(struct mcx_state *thread, uint64_t now, uint64_t gap, uint64_t cpu)
{
    struct mcx_thread_clock *clock = &thread->clock;
    uint64_t elapsed = mcx_excess(now, clock->checked_at);
    // A vfork child runs on its parent's state, with a CPU clock that starts at zero.
    if (cpu < clock->checked_cpu)
        return gap;
    uint64_t used = cpu - clock->checked_cpu;
    clock->checked_at = now;
    clock->checked_cpu = cpu;
    clock->cpu.value += used;

    mcx_timer_refine(now);
    uint64_t missing = mcx_excess(elapsed, mcx_ticks_from_ns(used));
    adapt_limit(thread, elapsed, gap, missing);
    return missing;
}

// Adds the time since the last charge to `counter`, and returns it.
static uint64_t advance(struct mcx_state *thread, struct mcx_counter *counter, uint64_t limit)
{
    uint64_t last = thread->last;
    MCX_SIGNAL_FENCE();
    uint64_t now = mcx_timer_read();
    uint64_t gap = mcx_excess(now, last);
    bool due = gap >= limit || now - thread->clock.checked_at > mcx_ticks_from_ns(CHECK_PERIOD_NS);
    uint64_t cpu = due && !mcx_options.wall ? mcx_sys_clock(CLOCK_THREAD_CPUTIME_ID) : 0;

    // If `last` has moved, a signal handler's hook has charged this gap.
    if (!MCX_SWAP_IF(thread->last, last, now))
        return 0;
    if (cpu)
        gap = mcx_excess(gap, check(thread, now, gap, cpu));
    mcx_arch_add(&thread->excluded, now - last - gap);
    mcx_arch_add(&counter->value, gap);
    return gap;
}

static struct mcx_counter *current_account(struct mcx_state *thread)
{
    if (thread->top->slot == MCX_UNKNOWN_CALLER) {
        thread->jumped = true;
        mcx_clock_set_fast_limit(thread);
    }
    return thread->jumped ? &thread->since_jump : &thread->top->account->ticks;
}

void mcx_clock_charge(struct mcx_state *thread)
{
    thread->clock.last_gap = advance(thread, current_account(thread), thread->clock.gap_limit);
}

void mcx_clock_doubt(struct mcx_state *thread)
{
    // Samples show where the time really went.
    if (!thread->jumped && thread->sampler.state != MCX_SAMPLER_RUNNING)
        mcx_arch_add(&thread->doubtful.value, thread->clock.last_gap);
    thread->clock.last_gap = 0;
}

void mcx_clock_settle(struct mcx_state *thread)
{
    advance(thread, current_account(thread), 0);
}

void mcx_clock_discount(struct mcx_state *thread)
{
    uint64_t ticks = advance(thread, &thread->overhead, mcx_ticks_from_ns(HIGHEST_LIMIT_NS));
    mcx_arch_add(&thread->excluded, ticks);
    thread->clock.last_gap = 0;
}

// The kernel's name for one thread's scheduler clock.
static clockid_t cpu_clock_of(int tid)
{
    return (clockid_t)(~(unsigned)tid << 3 | 6);
}

struct mcx_clock_reading mcx_clock_read(const struct mcx_state *thread)
{
    bool running = MCX_LOAD(thread->state) == MCX_THREAD_RUNNING;
    uint64_t cpu = running ? mcx_sys_clock(cpu_clock_of(thread->tid)) : 0;
    struct mcx_clock_reading reading = {0, thread->since_jump.value,
                                        MCX_LOAD(thread->top)->account};
    if (mcx_options.wall) {
        reading.uncharged += cpu ? mcx_excess(mcx_timer_read(), thread->last) : 0;
        return reading;
    }
    uint64_t charged = unchecked_ticks(thread);
    uint64_t used = cpu ? mcx_excess(cpu, thread->clock.checked_cpu) : mcx_ns_from_ticks(charged);
    reading.cpu_ns = thread->clock.cpu.value + used;
    reading.uncharged += mcx_excess(mcx_ticks_from_ns(used), charged);
    return reading;
}
