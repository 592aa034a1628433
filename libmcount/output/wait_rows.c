#include "libmcount/output/wait_rows.h"

#include "libmcount/base/timer.h"
#include "libmcount/base/tuning.h"
#include "libmcount/output/baseline.h"
#include "libmcount/records/waits.h"

static const struct mcx_wait *wait_at(const struct mcx_view *view, uint32_t number)
{
    const struct mcx_wait *wait = MCX_AT(view->records->waits.pool, mcx_wait, number);
    return mcx_view_has(view, MCX_LOAD(wait->path)) ? wait : NULL;
}

static uint64_t recorded_ns(const struct mcx_view *view, uint32_t number)
{
    return mcx_ns_from_ticks(mcx_recorded(view, MCX_WAITS_TICKS, number));
}

// What the thread is in the middle of.
static uint64_t open_wait_ns(const struct mcx_view *view)
{
    const uint64_t ns = mcx_ns_from_ticks(
        mcx_min(view->clock.waiting, mcx_excess(view->clock.now, mcx_recording->since)));
    return mcx_recording->paused || ns < MCX_LEAST_OPEN_WAIT_NS ||
                   !mcx_view_has(view, view->running)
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
static struct mcx_dealer *dealer_for(const struct mcx_view *view, const struct mcx_wait *wait,
                                     struct mcx_dealer *dealers)
{
    const struct mcx_path *path =
        wait->kind == MCX_WAIT_CAUGHT ? (const void *)(wait->cause - 1) : NULL;
    const struct mcx_wait *doubted =
        path ? mcx_wait_find(view->records, path, (uintptr_t)path) : NULL;
    return doubted && doubted->number < view->waits ? &dealers[doubted->number] : NULL;
}

// Doubted waits are divided like those that were caught while all of the functions were timed.
bool mcx_tally_waits(struct mcx_tally *tally, struct mcx_arena *arena)
{
    const struct mcx_view *view = &tally->view;
    struct mcx_dealer *dealers;
    if (!MCX_NEW_ARRAY(arena, tally->path_waits, view->paths) ||
        !MCX_NEW_ARRAY(arena, dealers, view->waits))
        return false;
    for (uint32_t i = 0; i < view->waits; i++) {
        const struct mcx_wait *wait = wait_at(view, i);
        struct mcx_dealer *dealer = wait ? dealer_for(view, wait, dealers) : NULL;
        if (dealer)
            dealer->weight += mcx_load_64(&wait->ticks);
        if (wait && wait->kind == MCX_WAIT_DOUBTED)
            dealers[i].amount = recorded_ns(view, i);
        else if (wait)
            give(tally, wait->path, recorded_ns(view, i), false);
    }
    for (uint32_t i = 0; i < view->waits; i++) {
        const struct mcx_wait *wait = wait_at(view, i);
        struct mcx_dealer *dealer = wait ? dealer_for(view, wait, dealers) : NULL;
        if (dealer)
            give(tally, wait->path, mcx_deal(dealer, mcx_load_64(&wait->ticks)), true);
    }
    for (uint32_t i = 0; i < view->waits; i++)
        if (dealers[i].amount)
            give(tally, wait_at(view, i)->path, dealers[i].amount, true);
    give(tally, view->running, open_wait_ns(view), view->running->activity->shared);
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
    const struct mcx_view *view = &draft->tallies[thread].view;
    const struct mcx_waiting *waiting = &view->thread->waiting;
    const char *call = MCX_LOAD(waiting->call);
    const struct mcx_path *path = call ? MCX_LOAD(waiting->path) : NULL;
    add_row(draft, thread, view->running, call, 1, open_wait_ns(view));
    // A signal may have had the earlier part of the wait recorded already.
    const uint64_t ns = call ? mcx_ns_from_ticks(mcx_excess(view->clock.now, waiting->called_at))
                             : open_wait_ns(view);
    if (ns < (call ? MCX_LEAST_IN_CALL_NS : MCX_LEAST_BLOCKED_NS) ||
        !mcx_view_has(view, view->running))
        return;
    struct mcx_thread_row *row = &draft->profile.threads[thread];
    path = mcx_view_has(view, path) ? path : view->running;
    row->blocked_path = (uint32_t)(draft->path_rows[thread][path->number] + 1);
    row->blocked_call = call ? mcx_draft_string(draft, call) : 0;
    row->blocked_ns = ns;
}

void mcx_add_wait_rows(struct mcx_draft *draft, size_t thread)
{
    const struct mcx_view *view = &draft->tallies[thread].view;
    for (uint32_t i = 0; i < view->waits; i++) {
        const struct mcx_wait *wait = wait_at(view, i);
        if (wait && wait->kind == MCX_WAIT_IN_CALL)
            add_row(draft, thread, wait->path, (const char *)wait->cause,
                    mcx_recorded(view, MCX_WAITS_COUNT, i), recorded_ns(view, i));
    }
    add_open_wait(draft, thread);
}
