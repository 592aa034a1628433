#include "libmcount/output/durations.h"

#include "libmcount/base/timer.h"
#include "libmcount/track/extremes.h"
#include "libmcount/track/stack.h"
#include "libmcount/track/timeline.h"
#include "libmcount/track/waiting.h"

enum { MOST_OPEN_CALLS = 128 };

struct job {
    struct mcx_draft *draft;
    size_t thread;
    const struct mcx_snapshot *snapshot;
    size_t first_region;
    size_t latency_room;
};

// Until there is room for the rows, this only counts them.
static void add_bucket(const struct job *job, const struct mcx_stats *stats, uint64_t bucket,
                       uint64_t count)
{
    struct mcx_profile *profile = &job->draft->profile;
    const uint32_t number = stats->function->number;
    const uint32_t row =
        number < job->draft->function_limit ? job->draft->function_rows[number] : 0;
    if (!row || !count || mcx_is_superseded(stats->function) ||
        profile->spread_count == job->latency_room)
        return;
    if (profile->spreads)
        profile->spreads[profile->spread_count] =
            (struct mcx_spread_row){row - 1, mcx_max(bucket, MCX_FIRST_BUCKET), count};
    profile->spread_count++;
}

static void add_latencies(const struct job *job)
{
    for (size_t row = 0; row < job->draft->profile.thread_count; row++) {
        const struct mcx_thread *thread = job->draft->tallies[row].snapshot.thread;
        if (!mcx_extremes_are_current(thread))
            continue;
        MCX_EACH_IN (mcx_bucket, bucket, thread->records.buckets.pool) {
            mcx_steps(1);
            if (MCX_LOAD(bucket->stats))
                add_bucket(job, bucket->stats, bucket->number, mcx_load_64(&bucket->count));
        }
        MCX_EACH_IN (mcx_stats, stats, thread->records.stats.pool) {
            mcx_steps(1);
            if (thread->extremes.paused || !MCX_LOAD(stats->function))
                continue;
            // A function's first timed call is always its longest so far.
            for (unsigned i = 0; stats->longest && i < MCX_QUICK_BUCKETS; i++)
                if (stats->quick_buckets[i])
                    add_bucket(job, stats, i + MCX_FIRST_QUICK_BUCKET, stats->quick_buckets[i]);
        }
    }
}

static void add_slow_call(const struct job *job, const struct mcx_slow_call *call)
{
    struct mcx_profile *profile = &job->draft->profile;
    mcx_steps(1);
    // From the two ends, so that rounding cannot make a call stick out of its caller.
    const uint64_t first = mcx_excess(call->start, mcx_recording->origin);
    const uint64_t start = mcx_ns_from_ticks(first);
    const uint64_t duration = mcx_ns_from_ticks(first + call->ticks) - start;
    const uint64_t wait = mcx_min(mcx_ns_from_ticks(call->waited), duration);
    if (call->region && call->region->number < job->snapshot->regions)
        profile->region_runs[profile->region_run_count++] = (struct mcx_region_run_row){
            job->first_region + call->region->number, start, duration, wait, call->flags};
    const uint32_t row = !call->region && mcx_snapshot_has(job->snapshot, call->path)
                             ? job->draft->path_rows[job->thread][call->path->number]
                             : MCX_NO_ROW;
    if (row == MCX_NO_ROW)
        return;
    profile->slow_calls[profile->slow_call_count++] = (struct mcx_slow_call_row){
        row,  start,       duration,
        wait, call->flags, call->cause ? mcx_draft_string(job->draft, call->cause) : 0};
    uint64_t *slowest = &profile->functions[mcx_draft_function(job->draft, call->path)].slowest_ns;
    *slowest = mcx_max(*slowest, duration);
}

static void add_open(const struct job *job, struct mcx_path *path, struct mcx_region *region,
                     uint64_t start, uint64_t waited_before)
{
    const uint64_t first = mcx_max(start, mcx_recording->since);
    const struct mcx_thread *thread = job->snapshot->thread;
    const uint64_t recorded = mcx_excess(thread->clock.waited, waited_before);
    const uint64_t under_way = job->snapshot->clock.waiting;
    const struct mcx_slow_call call = {
        path,
        region,
        first,
        mcx_excess(job->snapshot->clock.now, first),
        recorded + under_way,
        under_way > recorded ? MCX_LOAD(thread->waiting.call) : mcx_waiting_cause(thread, recorded),
        .flags = MCX_SLOW_OPEN | (first > start ? MCX_SLOW_CUT : 0U)};
    if (call.ticks > mcx_slow_ticks())
        add_slow_call(job, &call);
}

// The thread may be running, so any of this can be of a call that has just ended or begun.
static void add_open_calls(const struct job *job)
{
    const struct mcx_thread *thread = job->snapshot->thread;
    size_t count = 0;
    for (const struct mcx_region *region = MCX_LOAD(thread->regions.open);
         region && count < MOST_OPEN_CALLS / 2; region = region->parent, count++)
        add_open(job, NULL, (struct mcx_region *)region, region->started_at, region->waited_before);
    for (uint32_t i = MCX_LOAD(thread->extremes.tail_caller_count); i > 0; i--, count++) {
        const struct mcx_open_call *call = &thread->extremes.tail_callers[i - 1];
        add_open(job, call->path, NULL, call->start, call->waited_before);
    }
    for (const struct mcx_frame *frame = MCX_LOAD(thread->stack.top), *caller;
         (caller = MCX_LOAD(frame->caller))->depth < frame->depth; frame = caller)
        if (frame->start != MCX_NOT_TIMED && frame->path != caller->path &&
            !mcx_is_team_frame(frame) && count++ < MOST_OPEN_CALLS)
            add_open(job, frame->path, NULL, frame->start & ~MCX_ENDS_OTHERS,
                     mcx_waited_before(thread, frame));
}

bool mcx_add_durations(struct mcx_draft *draft)
{
    struct mcx_profile *profile = &draft->profile;
    struct mcx_slow_call *calls;
    const size_t most = profile->thread_count * (MCX_MOST_SLOW_CALLS + MOST_OPEN_CALLS);
    if (!MCX_NEW_ARRAY(&draft->arena, calls, MCX_MOST_SLOW_CALLS) ||
        !MCX_NEW_ARRAY(&draft->arena, profile->slow_calls, most) ||
        !MCX_NEW_ARRAY(&draft->arena, profile->region_runs, profile->region_count ? most : 0))
        return false;
    struct job job = {draft, 0, NULL, 0, SIZE_MAX};
    for (; job.thread < profile->thread_count;
         job.thread++, job.first_region += job.snapshot->regions) {
        job.snapshot = &draft->tallies[job.thread].snapshot;
        if (!mcx_recording->paused && job.snapshot->thread->identity.stage == MCX_THREAD_RUNNING)
            add_open_calls(&job);
        if (!mcx_extremes_are_current(job.snapshot->thread))
            continue;
        for (size_t i = 0, count = mcx_timeline_copy(job.snapshot->thread, calls); i < count; i++)
            add_slow_call(&job, &calls[i]);
    }
    add_latencies(&job);
    job.latency_room = profile->spread_count;
    profile->spread_count = 0;
    if (!MCX_NEW_FULL_ARRAY(&draft->arena, profile->spreads, job.latency_room))
        return false;
    add_latencies(&job);
    profile->run.elapsed_ns =
        mcx_ns_from_ticks(mcx_excess(mcx_timer_read(), mcx_recording->origin));
    return true;
}
