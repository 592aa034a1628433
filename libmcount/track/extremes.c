#include "libmcount/track/extremes.h"

#include "gmon/profile.h"
#include "libmcount/records/latency.h"
#include "libmcount/track/clock.h"
#include "libmcount/track/timeline.h"
#include "libmcount/track/waiting.h"

void mcx_extremes_start_afresh(struct mcx_thread *thread)
{
    struct mcx_extremes *extremes = MCX_OWN(thread, extremes);
    struct mcx_records *records = &thread->records;
    extremes->changes = MCX_LOAD(mcx_recording->changes);
    const uint32_t resets = mcx_recording->resets;
    const bool reset = resets != extremes->resets, paused = mcx_recording->paused;
    MCX_EACH_IN (mcx_stats, stats, records->stats.pool) {
        stats->longest = reset ? 0 : stats->longest;
        stats->notable = mcx_min(stats->notable, stats->longest + 1);
    }
    MCX_EACH_IN (mcx_region, region, records->regions.pool) {
        region->shortest = reset ? UINT64_MAX : region->shortest;
        region->longest = reset ? 0 : region->longest;
    }
    if (reset) {
        mcx_latency_forget(records);
        mcx_timeline_clear(thread);
    } else if (paused || extremes->paused) {
        // The fast paths go on filling those, so during a pause they hold nothing that is wanted.
        mcx_latency_empty_quick(records, !extremes->paused);
    }
    extremes->paused = paused;
    MCX_STORE(extremes->resets, resets);
    mcx_clock_hold(thread, thread->clock.held);
}

static void note(struct mcx_thread *thread, const struct mcx_open_call *call, uint64_t end,
                 bool whole)
{
    struct mcx_stats *stats = call->path->stats;
    const uint64_t ticks = mcx_excess(end, mcx_max(call->start, mcx_recording->since));
    stats->elapsed += mcx_excess(end, call->start);
    stats->ended++;
    stats->notable = mcx_min(mcx_max(stats->notable, ticks + 1), mcx_slow_ticks());
    if (!mcx_recording->paused)
        stats->longest = mcx_max(stats->longest, ticks);
    if (whole && call->start >= mcx_recording->since && !mcx_recording->paused)
        mcx_latency_add(&thread->records, stats, ticks);
    else if (mcx_recording->paused)
        mcx_latency_make_room(stats);
    if (ticks >= stats->notable)
        mcx_timeline_offer(thread, &(struct mcx_slow_call){
                                       call->path, NULL, call->start, mcx_excess(end, call->start),
                                       thread->waiting.given - call->waited_before,
                                       .flags = whole ? 0U : MCX_SLOW_CUT});
}

static struct mcx_open_call call_of(const struct mcx_thread *thread, const struct mcx_frame *frame)
{
    return (struct mcx_open_call){frame->path, frame->start & ~MCX_ENDS_OTHERS,
                                  mcx_waited_before(thread, frame), frame->depth};
}

bool mcx_extremes_await_call(const struct mcx_thread *thread, size_t depth)
{
    const uint32_t count = thread->extremes.tail_caller_count;
    return count > 0 && thread->extremes.tail_callers[count - 1].depth >= depth;
}

void mcx_extremes_end_jumpers(struct mcx_thread *thread, size_t depth, uint64_t end)
{
    struct mcx_extremes *extremes = MCX_OWN(thread, extremes);
    for (uint32_t count; (count = MCX_LOAD(extremes->tail_caller_count)) > 0 &&
                         extremes->tail_callers[count - 1].depth >= depth;) {
        const struct mcx_open_call call = extremes->tail_callers[count - 1];
        if (MCX_SWAP_IF(extremes->tail_caller_count, count, count - 1))
            note(thread, &call, end, true);
    }
}

void mcx_extremes_note_call(struct mcx_thread *thread, const struct mcx_frame *frame, uint64_t end)
{
    const struct mcx_open_call call = call_of(thread, frame);
    // A resumed fiber's call began before its frame did.
    note(thread, &call, end, frame->caller->slot != MCX_UNKNOWN_CALLER);
    if (frame->start & MCX_ENDS_OTHERS)
        mcx_extremes_end_jumpers(thread, frame->depth, end);
}

void mcx_extremes_note_jump(struct mcx_thread *thread, const struct mcx_frame *frame)
{
    struct mcx_extremes *extremes = MCX_OWN(thread, extremes);
    const struct mcx_open_call call = call_of(thread, frame);
    const uint32_t count = MCX_LOAD(extremes->tail_caller_count);
    // An interpreter's chain has no end, and each of its steps is better taken for a call.
    if (count == MCX_COUNT_OF(extremes->tail_callers)) {
        note(thread, &call, thread->clock.last, true);
        return;
    }
    extremes->tail_callers[count] = call;
    MCX_STORE(extremes->tail_caller_count, count + 1);
}

void mcx_extremes_note_region(struct mcx_thread *thread, struct mcx_region *region, uint64_t ticks)
{
    if (mcx_recording->paused)
        return;
    region->shortest = mcx_min(region->shortest, ticks);
    region->longest = mcx_max(region->longest, ticks);
    mcx_timeline_offer(
        thread, &(struct mcx_slow_call){NULL, region, region->started_at,
                                        mcx_excess(thread->clock.last, region->started_at),
                                        thread->clock.waited - region->waited_before, .flags = 0});
}
