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

struct share {
    struct mcx_dealer dealer;
    uint32_t last_link; // its number plus one
};

static void weigh(struct mcx_call_list *list, struct share *shares, uint32_t number)
{
    const struct mcx_view *view = list->view;
    const struct mcx_link *link = link_at(view, number);
    const struct mcx_arc *arc = arc_of(view, link);
    if (!arc && !(link && link->kind == MCX_LINK_INSTRUMENTED))
        return;
    uint64_t weight = mcx_recorded(view, MCX_LINKS_COUNTED, number);
    if (arc) {
        struct share *share = &shares[arc->number];
        const uint64_t pending =
            arc->jumps ? 0 : mcx_excess(mcx_counter_calls(arc->counter), arc->attributed);
        if (MCX_LOAD(arc->recent) == link)
            weight += mcx_max(mcx_min(pending, share->dealer.amount), !weight);
        share->dealer.weight += weight;
        share->last_link = number + 1;
    }
    list->counted[number] = weight;
}

bool mcx_call_list_open(struct mcx_call_list *list, const struct mcx_view *view,
                        struct mcx_arena *arena)
{
    struct share *shares;
    *list = (struct mcx_call_list){view, view->links, NULL};
    if (!MCX_NEW_FULL_ARRAY(arena, list->counted, view->links) ||
        !MCX_NEW_FULL_ARRAY(arena, shares, view->arcs))
        return false;
    for (uint32_t i = 0; i < view->arcs; i++)
        shares[i].dealer.amount = mcx_recorded(view, MCX_ARCS_COUNTED, i);
    for (uint32_t i = 0; i < view->links; i++)
        weigh(list, shares, i);
    for (uint32_t i = 0; i < view->links; i++) {
        const struct mcx_arc *arc = arc_of(view, link_at(view, i));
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
    if (!link)
        return false;
    const struct mcx_path *path = link->path, *timed_path = MCX_LOAD(link->timed_path);
    *calls = (struct mcx_calls){
        link->caller,
        path,
        mcx_view_has(view, timed_path) ? timed_path : view->records->root,
        link->kind == MCX_LINK_INSTRUMENTED ? link->site->module : path->activity->function->module,
        link->kind == MCX_LINK_PG ? mcx_arc_from(link->arc) : 0,
        mcx_recording->partial ? mcx_recorded(view, MCX_LINKS_TIMED, (uint32_t)index)
                               : mcx_load_64(&link->timed),
        list->counted[index]};
    return calls->timed || calls->counted;
}
