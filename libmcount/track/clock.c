#include "libmcount/track/clock.h"

#include <sys/resource.h>

#include "libmcount/base/options.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/timer.h"
#include "libmcount/base/tuning.h"
#include "libmcount/track/events.h"

// Reading the CPU clock is a system call, so only gaps above a limit are checked. The limit drops
// when a check finds time missing, and creeps back up while none does.
static void set_limit(struct mcx_clock *clock, uint64_t limit)
{
    clock->gap_limit = limit;
    clock->fast_limit =
        mcx_timer_is_counter() && !clock->held && !mcx_counting_events() ? limit : 0;
    // This may have undone another thread's summons, whose reason the caller must now be able to
    // see.
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void mcx_clock_hold(struct mcx_thread *thread, bool held)
{
    struct mcx_clock *clock = MCX_OWN(thread, clock);
    clock->held = held;
    set_limit(clock, clock->gap_limit);
}

void mcx_clock_summon(struct mcx_thread *thread)
{
    MCX_OWN(thread, clock)->fast_limit = 0;
}

void mcx_clock_trust(struct mcx_thread *thread)
{
    set_limit(MCX_OWN(thread, clock), INT64_MAX);
}

void mcx_clock_open(struct mcx_thread *thread)
{
    struct mcx_clock *clock = MCX_OWN(thread, clock);
    uint64_t own_time = mcx_clock_own_time(thread);
    clock->checked_at = clock->last = mcx_timer_read();
    clock->checked_cpu = mcx_sys_clock(CLOCK_THREAD_CPUTIME_ID);
    clock->excluded = clock->last - own_time;
    set_limit(clock, mcx_options->wall ? INT64_MAX : mcx_ticks_from_ns(MCX_LOWEST_GAP_LIMIT_NS));
}

void mcx_clock_open_at_fork(struct mcx_thread *thread)
{
    struct mcx_clock *clock = MCX_OWN(thread, clock);
    mcx_clock_open(thread);
    const uint64_t ticks = mcx_ticks_from_ns(clock->checked_cpu);
    clock->checked_at = clock->last -= ticks;
    clock->excluded -= ticks;
    clock->checked_cpu = 0;
}

static uint64_t unchecked_ticks(const struct mcx_clock *clock)
{
    return mcx_excess(clock->last, clock->checked_at);
}

void mcx_clock_close(struct mcx_thread *thread)
{
    struct mcx_clock *clock = MCX_OWN(thread, clock);
    clock->cpu_ns += mcx_ns_from_ticks(unchecked_ticks(clock));
    clock->checked_at = clock->last;
}

MCX_NOINLINE bool mcx_has_blocked(uint32_t *blockings)
{
    enum { FIELDS = 18, VOLUNTARY_SWITCHES = 16 };
    long usage[FIELDS] = {0};
    const uint32_t before = *blockings;
    MCX_SYS(getrusage, RUSAGE_THREAD, usage);
    *blockings = (uint32_t)usage[VOLUNTARY_SWITCHES];
    return *blockings != before;
}

// A check falls in the next gap, and under a tracer it blocks too. With a limit below its cost,
// each check would bring on the next.
static uint64_t limit_in_ticks(const struct mcx_clock *clock, uint64_t ns)
{
    return mcx_max(mcx_ticks_from_ns(ns), clock->check_cost * MCX_LEAST_GAP_PER_CHECK);
}

static uint64_t read_cpu_clock(struct mcx_clock *clock, uint64_t now)
{
    const uint64_t cpu = mcx_sys_clock(CLOCK_THREAD_CPUTIME_ID);
    clock->check_cost = mcx_min(mcx_excess(mcx_timer_read(), now), clock->check_cost * 9 / 8 + 1);
    return cpu;
}

static void adapt_limit(struct mcx_clock *clock, uint64_t elapsed, uint64_t gap, uint64_t missing)
{
    const uint64_t lowest = limit_in_ticks(clock, MCX_LOWEST_GAP_LIMIT_NS);
    const uint64_t limit = clock->gap_limit;
    // Could the thread have been away during one of the gaps that were not checked? One that has
    // only been put off the CPU was away for one long spell.
    if (missing > lowest + elapsed / 256 && mcx_excess(elapsed, gap) > lowest &&
        (missing > gap || mcx_has_blocked(&clock->blockings)))
        set_limit(clock, lowest);
    else
        set_limit(clock,
                  mcx_min(limit + limit / 8 + 1, limit_in_ticks(clock, MCX_HIGHEST_GAP_LIMIT_NS)));
}

// A reading of both clocks.
struct check {
    uint64_t at, cpu;
};

// Returns the ticks between two checks that the thread did not spend running.
static uint64_t check(struct mcx_clock *clock, struct check before, struct check now, uint64_t gap)
{
    // A vfork child runs on its parent's state, with a CPU clock that starts at zero.
    if (now.cpu < before.cpu)
        return gap;
    // A signal handler may have made a later check meanwhile, which then stands.
    if (MCX_SWAP_IF(clock->checked_at, before.at, now.at) &&
        MCX_SWAP_IF(clock->checked_cpu, before.cpu, now.cpu))
        mcx_arch_add(&clock->cpu_ns, now.cpu - before.cpu);
    const uint64_t elapsed = mcx_excess(now.at, before.at);
    const uint64_t missing = mcx_excess(elapsed, mcx_ticks_from_ns(now.cpu - before.cpu));
    adapt_limit(clock, elapsed, gap, missing);
    return missing;
}

static uint64_t advance(struct mcx_clock *clock, uint64_t *ticks, uint64_t limit)
{
    uint64_t last = clock->last;
    MCX_SIGNAL_FENCE();
    const struct check before = {clock->checked_at, clock->checked_cpu};
    MCX_SIGNAL_FENCE();
    uint64_t now = mcx_timer_read();
    uint64_t gap = mcx_excess(now, last);
    bool due = gap >= limit || now - before.at > limit_in_ticks(clock, MCX_CHECK_PERIOD_NS);
    uint64_t cpu = due && !mcx_options->wall ? read_cpu_clock(clock, now) : 0;

    // If `last` has moved, a signal handler's hook has charged this gap.
    if (!MCX_SWAP_IF(clock->last, last, now))
        return 0;
    if (due)
        mcx_timer_refine(now);
    if (cpu)
        gap = mcx_excess(gap, check(clock, before, (struct check){now, cpu}, gap));
    // The two clocks are not read at quite the same moment.
    if (now > last && now - last - gap > mcx_ticks_from_ns(MCX_LEAST_WAIT_NS))
        mcx_arch_add(&clock->waited, now - last - gap);
    mcx_arch_add(&clock->excluded, now - last - gap);
    mcx_arch_add(ticks, gap);
    return gap;
}

uint64_t mcx_clock_charge(struct mcx_thread *thread, uint64_t *ticks, bool settle)
{
    MCX_CHECK(mcx_records_are_own(&thread->records));
    uint64_t unused = 0;
    if (mcx_counting_events()) {
        mcx_arch_add(ticks, mcx_events_charge(thread));
        ticks = &unused;
    }
    return advance(MCX_OWN(thread, clock), ticks, settle ? 0 : thread->clock.gap_limit);
}

void mcx_clock_discount(struct mcx_thread *thread)
{
    struct mcx_clock *clock = MCX_OWN(thread, clock);
    uint64_t ticks =
        advance(clock, &clock->overhead, limit_in_ticks(clock, MCX_HIGHEST_GAP_LIMIT_NS));
    mcx_arch_add(&clock->excluded, ticks);
    if (mcx_counting_events())
        mcx_events_discount(thread);
}

struct mcx_clock_reading mcx_clock_read(const struct mcx_thread *thread)
{
    const struct mcx_clock *clock = &thread->clock;
    bool running = MCX_LOAD(thread->identity.stage) == MCX_THREAD_RUNNING;
    uint64_t cpu =
        running ? mcx_sys_clock(mcx_thread_clock(thread->identity.tid, MCX_ALL_CODE)) : 0;
    const uint64_t now = mcx_timer_read();
    const uint64_t elapsed = cpu ? mcx_excess(now, clock->last) : 0;
    if (mcx_options->wall)
        return (struct mcx_clock_reading){now, 0, elapsed, 0};
    const uint64_t charged = unchecked_ticks(clock);
    const uint64_t used = cpu ? mcx_excess(cpu, clock->checked_cpu) : mcx_ns_from_ticks(charged);
    const uint64_t uncharged = mcx_excess(mcx_ticks_from_ns(used), charged);
    return (struct mcx_clock_reading){now, clock->cpu_ns + used, uncharged,
                                      mcx_excess(elapsed, uncharged)};
}
