#include "libmcount/output/tally.h"

#include "gmon/pace.h"
#include "libmcount/base/options.h"
#include "libmcount/base/timer.h"
#include "libmcount/output/baseline.h"

static void count_calls(struct mcx_tally *tally)
{
    struct mcx_calls calls;
    for (size_t i = 0; i < tally->calls.length; i++) {
        if (!mcx_calls_at(&tally->calls, i, &calls) ||
            mcx_is_superseded(calls.path->stats->function))
            continue;
        tally->path_calls[calls.path->number] += calls.timed + calls.counted;
        tally->shares.traits[calls.caller->number] |= MCX_TRAIT_CALLER;
        if (calls.counted && !mcx_is_never_timed(calls.path->stats->function))
            tally->shares.traits[calls.path->number] |= MCX_TRAIT_COUNTED;
    }
}

// The thread's ticks are stretched to its CPU time, which settles whatever no check has caught.
static void convert_ticks(struct mcx_tally *tally)
{
    struct mcx_shares *shares = &tally->shares;
    uint64_t ticks = shares->overhead;
    for (size_t i = 0; i < tally->snapshot.paths; i++)
        ticks += shares->self[i];
    const uint64_t measured = mcx_ns_from_ticks(ticks);
    const uint64_t ns =
        mcx_options->wall ? measured : mcx_recorded(&tally->snapshot, MCX_THREAD_CPU, 0);
    // A thread that runs on has gained ticks since its snapshot was taken, which is no error.
    const uint64_t since =
        mcx_excess(mcx_clock_read(tally->snapshot.thread).cpu_ns, tally->snapshot.clock.cpu_ns);
    tally->stretched_ns = mcx_excess(ns, measured) + mcx_excess(measured, ns + since);

    struct mcx_dealer dealer = {ns, ticks};
    shares->divided = mcx_scale(shares->divided, ns, ticks);
    shares->overhead = mcx_deal(&dealer, shares->overhead);
    for (size_t i = 0; i < tally->snapshot.paths; i++, mcx_steps(1))
        shares->self[i] = mcx_deal(&dealer, shares->self[i]);
    MCX_CHECK(dealer.amount == 0 || ticks == 0);
}

static void return_untimed_costs(struct mcx_tally *tally)
{
    uint64_t *self = tally->shares.self;
    for (uint32_t i = tally->snapshot.paths - 1; i > 0; i--) {
        const struct mcx_path *path = mcx_snapshot_path(&tally->snapshot, i);
        if (path && mcx_is_never_timed(path->stats->function)) {
            self[mcx_parent_of(tally->snapshot.records, path)->number] += self[i];
            self[i] = 0;
        }
    }
}

bool mcx_tally_take(struct mcx_tally *tally, struct mcx_arena *arena)
{
    const struct mcx_snapshot *snapshot = &tally->snapshot;
    if (!mcx_call_list_open(&tally->calls, snapshot, arena) ||
        !MCX_NEW_FULL_ARRAY(arena, tally->path_calls, snapshot->paths) ||
        !MCX_NEW_FULL_ARRAY(arena, tally->shares.self, snapshot->paths) ||
        !MCX_NEW_FULL_ARRAY(arena, tally->shares.traits, snapshot->paths))
        return false;
    count_calls(tally);
    for (uint32_t i = 0; i < snapshot->samples; i++)
        tally->samples += mcx_recorded(snapshot, MCX_SAMPLES_COUNT, i);
    if (!mcx_split(&tally->shares, &tally->calls, arena))
        return false;
    if (!mcx_counting_events())
        convert_ticks(tally);
    return_untimed_costs(tally);
    return true;
}
