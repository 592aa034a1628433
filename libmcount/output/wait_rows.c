#include "libmcount/output/wait_rows.h"

#include "libmcount/base/timer.h"
#include "libmcount/base/tuning.h"
#include "libmcount/output/baseline.h"
#include "libmcount/records/waits.h"

static const struct mcx_wait *wait_at(const struct mcx_snapshot *snapshot, uint32_t number)
{
    const struct mcx_wait *wait = MCX_AT(snapshot->records->waits.pool, mcx_wait, number);
    return mcx_snapshot_has(snapshot, MCX_LOAD(wait->path)) ? wait : NULL;
}

static uint64_t recorded_ns(const struct mcx_snapshot *snapshot, uint32_t number)
{
    return mcx_ns_from_ticks(mcx_recorded(snapshot, MCX_WAITS_TICKS, number));
}

// What the thread is in the middle of.
static uint64_t open_wait_ns(const struct mcx_snapshot *snapshot)
{
    const uint64_t ns = mcx_ns_from_ticks(
        mcx_min(snapshot->clock.waiting, mcx_excess(snapshot->clock.now, mcx_recording->since)));
    return mcx_recording->paused || ns < MCX_LEAST_OPEN_WAIT_NS ||
                   !mcx_snapshot_has(snapshot, snapshot->running)
               ? 0
               : ns;
}

static void give(struct mcx_tally *tally, const struct mcx_path *path, uint64_t ns, bool split)
{
    if (!ns)
        return;
    tally->path_waits[path->number] += ns;
    tally->shares.traits[path->number] |= MCX_TRAIT_WAITED | (split ? MCX_TRAIT_WAIT_SPLIT : 0);
}

// The dealer for the doubted waits that this one speaks for, or NULL.
static struct mcx_dealer *dealer_for(const struct mcx_snapshot *snapshot,
                                     const struct mcx_wait *wait, struct mcx_dealer *dealers)
{
    const struct mcx_path *path =
        wait->kind == MCX_WAIT_CAUGHT ? (const void *)(wait->cause - 1) : NULL;
    const struct mcx_wait *doubted =
        path ? mcx_wait_find(snapshot->records, path, (uintptr_t)path) : NULL;
    return doubted && doubted->number < snapshot->waits ? &dealers[doubted->number] : NULL;
}

// Doubted waits are divided like those that were caught while all of the functions were timed.
bool mcx_tally_waits(struct mcx_tally *tally, struct mcx_arena *arena)
{
    const struct mcx_snapshot *snapshot = &tally->snapshot;
    struct mcx_dealer *dealers;
    if (!MCX_NEW_ARRAY(arena, tally->path_waits, snapshot->paths) ||
        !MCX_NEW_ARRAY(arena, dealers, snapshot->waits))
        return false;
    for (uint32_t i = 0; i < snapshot->waits; i++) {
        const struct mcx_wait *wait = wait_at(snapshot, i);
        struct mcx_dealer *dealer = wait ? dealer_for(snapshot, wait, dealers) : NULL;
        if (dealer)
            dealer->weight += mcx_load_64(&wait->ticks);
        if (wait && wait->kind == MCX_WAIT_DOUBTED)
            dealers[i].amount = recorded_ns(snapshot, i);
        else if (wait)
            give(tally, wait->path, recorded_ns(snapshot, i), false);
    }
    for (uint32_t i = 0; i < snapshot->waits; i++) {
        const struct mcx_wait *wait = wait_at(snapshot, i);
        struct mcx_dealer *dealer = wait ? dealer_for(snapshot, wait, dealers) : NULL;
        if (dealer)
            give(tally, wait->path, mcx_deal(dealer, mcx_load_64(&wait->ticks)), true);
    }
    for (uint32_t i = 0; i < snapshot->waits; i++)
        if (dealers[i].amount)
            give(tally, wait_at(snapshot, i)->path, dealers[i].amount, true);
    give(tally, snapshot->running, open_wait_ns(snapshot), snapshot->running->stats->shared);
    return true;
}

static void add_row(struct mcx_draft *draft, size_t thread, const struct mcx_path *path,
                    const char *call, uint64_t count, uint64_t ns)
{
    struct mcx_profile *profile = &draft->profile;
    if (call && ns && draft->path_rows[thread][path->number] != MCX_NO_ROW)
        profile->waits[profile->wait_count++] = (struct mcx_wait_row){
            draft->path_rows[thread][path->number], mcx_draft_string(draft, call), count,
            mcx_min(ns, draft->tallies[thread].path_waits[path->number])};
}

static void add_open_wait(struct mcx_draft *draft, size_t thread)
{
    const struct mcx_snapshot *snapshot = &draft->tallies[thread].snapshot;
    const struct mcx_waiting *waiting = &snapshot->thread->waiting;
    const char *call = MCX_LOAD(waiting->call);
    const struct mcx_path *path = call ? MCX_LOAD(waiting->path) : NULL;
    add_row(draft, thread, snapshot->running, call, 1, open_wait_ns(snapshot));
    // A signal may have had the earlier part of the wait recorded already.
    const uint64_t ns = call
                            ? mcx_ns_from_ticks(mcx_excess(snapshot->clock.now, waiting->called_at))
                            : open_wait_ns(snapshot);
    if (ns < (call ? MCX_LEAST_IN_CALL_NS : MCX_LEAST_BLOCKED_NS) ||
        !mcx_snapshot_has(snapshot, snapshot->running))
        return;
    struct mcx_thread_row *row = &draft->profile.threads[thread];
    path = mcx_snapshot_has(snapshot, path) ? path : snapshot->running;
    row->blocked_path = (uint32_t)(draft->path_rows[thread][path->number] + 1);
    row->blocked_call = call ? mcx_draft_string(draft, call) : 0;
    row->blocked_ns = ns;
}

void mcx_add_wait_rows(struct mcx_draft *draft, size_t thread)
{
    const struct mcx_snapshot *snapshot = &draft->tallies[thread].snapshot;
    for (uint32_t i = 0; i < snapshot->waits; i++) {
        const struct mcx_wait *wait = wait_at(snapshot, i);
        if (wait && wait->kind == MCX_WAIT_IN_CALL)
            add_row(draft, thread, wait->path, (const char *)wait->cause,
                    mcx_recorded(snapshot, MCX_WAITS_COUNT, i), recorded_ns(snapshot, i));
    }
    add_open_wait(draft, thread);
}
