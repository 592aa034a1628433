#include "libmcount/track/timeline.h"

#include "gmon/profile.h"
#include "libmcount/base/sort.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/timer.h"
#include "libmcount/base/tuning.h"
#include "libmcount/track/recording.h"
#include "libmcount/track/waiting.h"

// A function's or a region's `least_slow` is the longest call of it that has been dropped, in units
// of this many bits. It saves offering calls that would only be dropped again.
enum { UNIT_BITS = 10 };

uint64_t mcx_slow_ticks(void)
{
    return mcx_min(mcx_ticks_from_ns(MCX_SLOW_CALL_NS), MCX_LONGEST_QUICK);
}

static uint32_t *least_slow_of(const struct mcx_slow_call *call)
{
    return call->path ? &call->path->stats->least_slow : &call->region->least_slow;
}

static int longest_first(const struct mcx_slow_call *a, const struct mcx_slow_call *b)
{
    return mcx_compare(b->ticks, a->ticks);
}

static int by_subject(const void *a, const void *b)
{
    int order = mcx_compare((uintptr_t)least_slow_of(a), (uintptr_t)least_slow_of(b));
    return order ? order : longest_first(a, b);
}

static int by_rank(const void *a, const void *b)
{
    const struct mcx_slow_call *first = a, *second = b;
    return first->rank != second->rank ? mcx_compare(first->rank, second->rank)
                                       : longest_first(first, second);
}

static int by_length(const void *a, const void *b)
{
    return longest_first(a, b);
}

// A call ranks by its place among its function's, or among those of its part of the run if that is
// better.
static void rank(struct mcx_slow_call *calls, size_t count, uint64_t now)
{
    uint16_t places[MCX_SLOW_CALL_PERIODS + 1] = {0};
    struct mcx_slow_call *scratch = calls + MCX_MOST_SLOW_CALLS;
    mcx_sort_with(scratch, calls, count, sizeof *calls, by_subject);
    for (size_t i = 0; i < count; i++)
        calls[i].rank = i && least_slow_of(&calls[i]) == least_slow_of(&calls[i - 1])
                            ? calls[i - 1].rank + 2
                            : 1;
    mcx_sort_with(scratch, calls, count, sizeof *calls, by_length);
    const uint64_t period = mcx_excess(now, mcx_recording->since) / MCX_SLOW_CALL_PERIODS + 1;
    for (struct mcx_slow_call *call = calls; call < calls + count; call++) {
        const uint64_t end = mcx_excess(call->start + call->ticks, mcx_recording->since);
        call->rank = (uint32_t)mcx_min(
            call->rank, UINT64_C(2) * places[mcx_min(end / period, MCX_SLOW_CALL_PERIODS)]++);
    }
    mcx_sort_with(scratch, calls, count, sizeof *calls, by_rank);
}

static MCX_NOINLINE void drop_half(struct mcx_timeline *timeline, uint64_t now)
{
    const uint64_t mask = mcx_sys_block_signals();
    struct mcx_slow_call *calls = timeline->calls;
    uint32_t count = 0;
    MCX_FETCH_ADD(timeline->edits, 1);
    // A signal handler may have left one unfilled.
    for (uint32_t i = 0; i < timeline->count; i++)
        if (calls[i].path || calls[i].region)
            calls[count++] = calls[i];
    rank(calls, count, now);
    timeline->count = (uint32_t)mcx_min(count, MCX_MOST_SLOW_CALLS / 2);
    for (uint32_t i = timeline->count; i < count; i++) {
        uint32_t *least = least_slow_of(&calls[i]);
        *least = (uint32_t)mcx_max(*least, mcx_min(calls[i].ticks >> UNIT_BITS, UINT32_MAX));
    }
    MCX_FETCH_ADD(timeline->edits, 1);
    mcx_sys_restore_signals(mask);
}

static bool is_wanted(struct mcx_timeline *timeline, const struct mcx_slow_call *call)
{
    const uint64_t end = call->start + call->ticks;
    if (end > timeline->period_end) {
        timeline->period_end = end + mcx_excess(end, mcx_recording->since) / MCX_SLOW_CALL_PERIODS;
        timeline->period_longest = 0;
    }
    const bool longest = call->ticks > timeline->period_longest;
    timeline->period_longest = mcx_max(timeline->period_longest, call->ticks);
    return longest || call->ticks >> UNIT_BITS >= *least_slow_of(call);
}

static struct mcx_slow_call *earlier_estimate(const struct mcx_timeline *timeline,
                                              const struct mcx_slow_call *call)
{
    enum { RECENT = 32 };
    for (uint32_t i = timeline->count; i > 0 && timeline->count - i < RECENT; i--)
        if (timeline->calls[i - 1].path == call->path &&
            timeline->calls[i - 1].start == call->start)
            return &timeline->calls[i - 1];
    return NULL;
}

void mcx_timeline_offer(struct mcx_thread *thread, struct mcx_slow_call *call)
{
    struct mcx_timeline *timeline = MCX_OWN(thread, timeline);
    if (call->start < mcx_recording->since) {
        call->ticks = mcx_excess(call->start + call->ticks, mcx_recording->since);
        call->start = mcx_recording->since;
        call->flags |= MCX_SLOW_CUT;
    }
    call->waited = mcx_min(call->waited, call->ticks);
    if (call->ticks <= mcx_slow_ticks() || mcx_recording->paused || !is_wanted(timeline, call))
        return;
    call->cause = mcx_waiting_cause(thread, call->waited);
    struct mcx_slow_call *calls;
    if (!timeline->calls &&
        MCX_NEW_ARRAY(&thread->records.arena, calls, (size_t)2 * MCX_MOST_SLOW_CALLS))
        MCX_SWAP_IF(timeline->calls, NULL, calls);
    if (!timeline->calls)
        return;
    struct mcx_slow_call *place =
        call->flags & MCX_SLOW_ESTIMATED ? earlier_estimate(timeline, call) : NULL;
    if (place) {
        *place = *call;
        return;
    }
    if (timeline->count == MCX_MOST_SLOW_CALLS)
        drop_half(timeline, thread->clock.last);
    // If a signal handler adds one meanwhile, one of the two is lost.
    const uint32_t count = MCX_LOAD(timeline->count);
    if (count == MCX_MOST_SLOW_CALLS)
        return;
    timeline->calls[count] = *call;
    MCX_SWAP_IF(timeline->count, count, count + 1);
}

void mcx_timeline_clear(struct mcx_thread *thread)
{
    struct mcx_timeline *timeline = MCX_OWN(thread, timeline);
    timeline->count = 0;
    timeline->period_end = 0;
    MCX_FETCH_ADD(timeline->edits, 2);
    MCX_EACH_IN (mcx_stats, stats, thread->records.stats.pool)
        stats->least_slow = 0;
    MCX_EACH_IN (mcx_region, region, thread->records.regions.pool)
        region->least_slow = 0;
}

size_t mcx_timeline_copy(const struct mcx_thread *thread, struct mcx_slow_call *calls)
{
    enum { TRIES = 200 };
    const struct mcx_timespec moment = {0, 100000};
    const struct mcx_timeline *timeline = &thread->timeline;
    for (int tries = 0; tries < TRIES; tries++) {
        const uint32_t edits = MCX_LOAD(timeline->edits), count = MCX_LOAD(timeline->count);
        for (uint32_t i = 0; i < count; i++)
            calls[i] = timeline->calls[i];
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        if (edits % 2 == 0 && edits == MCX_LOAD(timeline->edits))
            return count;
        MCX_SYS(clock_nanosleep, CLOCK_MONOTONIC, 0, &moment, NULL);
    }
    return 0;
}
