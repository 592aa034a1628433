#include "libmcount/output/call_list.h"

#include "gmon/pace.h"
#include "libmcount/output/baseline.h"
#include "libmcount/records/calls.h"

static const struct mcx_link *link_at(const struct mcx_view *view, uint32_t number)
{
    mcx_steps(1);
    const struct mcx_link *link = MCX_AT(view->records->links.pool, mcx_link, number);
    return mcx_view_has(view, MCX_LOAD(link->path)) && mcx_view_has(view, link->caller) ? link
                                                                                        : NULL;
}

// The link's arc, if it is to get some of that one's count.
static const struct mcx_arc *arc_of(const struct mcx_view *view, const struct mcx_link *link)
{
    return link && link->kind == MCX_LINK_PG && link->arc->number < view->arcs ? link->arc : NULL;
}

// An arc's counter lies anywhere in a large table, so it is read once.
struct mcx_arc_share {
    struct mcx_dealer dealer;
    uintptr_t from;
    uint32_t pending;   // calls since the last that was seen to take a link
    uint32_t last_link; // its number plus one
};

static void read_arc(const struct mcx_view *view, struct mcx_arc_share *share, uint32_t number)
{
    const struct mcx_arc *arc = MCX_AT(view->records->arcs, mcx_arc, number);
    if (number + MCX_AHEAD < view->arcs)
        __builtin_prefetch(MCX_AT(view->records->arcs, mcx_arc, number + MCX_AHEAD)->counter);
    const struct mcx_counter *counter = MCX_LOAD(arc->counter);
    if (!counter)
        return;
    share->dealer.amount = mcx_recorded(view, MCX_ARCS_COUNTED, number);
    share->from = mcx_arc_from(arc);
    const uint64_t pending =
        arc->jumps ? 0 : mcx_excess(mcx_counter_calls(counter), arc->attributed);
    share->pending = (uint32_t)mcx_min(mcx_min(pending, share->dealer.amount), UINT32_MAX);
}

static void weigh(struct mcx_call_list *list, uint32_t number)
{
    const struct mcx_view *view = list->view;
    const struct mcx_link *link = link_at(view, number);
    const struct mcx_arc *arc = arc_of(view, link);
    if (!arc && !(link && link->kind == MCX_LINK_INSTRUMENTED))
        return;
    uint64_t weight = mcx_recording->partial ? mcx_recorded(view, MCX_LINKS_COUNTED, number)
                                             : mcx_load_64(&link->counted);
    if (arc) {
        struct mcx_arc_share *share = &list->shares[arc->number];
        if (MCX_LOAD(arc->recent) == link)
            weight += mcx_max(share->pending, !weight);
        share->dealer.weight += weight;
        share->last_link = number + 1;
    }
    list->counted[number] = weight;
}

bool mcx_call_list_open(struct mcx_call_list *list, const struct mcx_view *view,
                        struct mcx_arena *arena)
{
    *list = (struct mcx_call_list){view, view->links, NULL, NULL};
    if (!MCX_NEW_FULL_ARRAY(arena, list->counted, view->links) ||
        !MCX_NEW_FULL_ARRAY(arena, list->shares, view->arcs))
        return false;
    struct mcx_arc_share *shares = list->shares;
    for (uint32_t i = 0; i < view->arcs; i++)
        read_arc(view, &shares[i], i);
    for (uint32_t i = 0; i < view->links; i++)
        weigh(list, i);
    for (uint32_t i = 0; i < view->links; i++) {
        const struct mcx_arc *arc = list->counted[i] ? arc_of(view, link_at(view, i)) : NULL;
        if (arc)
            list->counted[i] = mcx_deal(&shares[arc->number].dealer, list->counted[i]);
    }
    // The latest link may be newer than the view, and leave the others with no weight.
    for (uint32_t i = 0; i < view->arcs; i++)
        if (shares[i].last_link)
            list->counted[shares[i].last_link - 1] += shares[i].dealer.amount;
    return true;
}

bool mcx_calls_at(const struct mcx_call_list *list, size_t index, struct mcx_calls *calls)
{
    const struct mcx_view *view = list->view;
    const struct mcx_link *link = link_at(view, (uint32_t)index);
    const struct mcx_pool *links = &view->records->links.pool;
    if (index + MCX_AHEAD < list->length)
        mcx_prefetch_path(
            MCX_LOAD(MCX_AT(*links, mcx_link, (uint32_t)index + MCX_AHEAD)->path),
            MCX_LOAD(MCX_AT(*links, mcx_link, (uint32_t)index + MCX_AHEAD / 2)->path));
    if (!link)
        return false;
    const struct mcx_path *timed_path = MCX_LOAD(link->timed_path);
    *calls = (struct mcx_calls){
        link->caller, link->path, mcx_view_has(view, timed_path) ? timed_path : view->records->root,
        mcx_recording->partial ? mcx_recorded(view, MCX_LINKS_TIMED, (uint32_t)index)
                               : mcx_load_64(&link->timed),
        list->counted[index]};
    return calls->timed || calls->counted;
}

struct mcx_call_source mcx_calls_source(const struct mcx_call_list *list, size_t index)
{
    const struct mcx_link *link = link_at(list->view, (uint32_t)index);
    const struct mcx_arc *arc = arc_of(list->view, link);
    return (struct mcx_call_source){link->kind == MCX_LINK_INSTRUMENTED
                                        ? link->site->module
                                        : link->path->activity->function->module,
                                    arc ? list->shares[arc->number].from : 0};
}
