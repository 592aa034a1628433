#include "libmcount/output/call_list.h"

#include "gmon/pace.h"
#include "libmcount/output/baseline.h"
#include "libmcount/records/calls.h"
#include "libmcount/track/jumps.h"

static const struct mcx_edge *edge_at(const struct mcx_snapshot *snapshot, uint32_t number)
{
    mcx_steps(1);
    const struct mcx_edge *edge = MCX_AT(snapshot->records->edges.pool, mcx_edge, number);
    return mcx_snapshot_has(snapshot, MCX_LOAD(edge->path)) &&
                   mcx_snapshot_has(snapshot, edge->caller)
               ? edge
               : NULL;
}

// The edge's arc, if it is to get some of that one's count.
static const struct mcx_arc *arc_of(const struct mcx_snapshot *snapshot,
                                    const struct mcx_edge *edge)
{
    return edge && edge->kind == MCX_EDGE_PG && edge->arc->number < snapshot->arcs ? edge->arc
                                                                                   : NULL;
}

// An arc's counter lies anywhere in a large table, so it is read once.
struct mcx_arc_share {
    struct mcx_dealer dealer;
    uintptr_t from;
    uint32_t pending;   // calls since the last that was seen to take an edge
    uint32_t last_edge; // its number plus one
};

static void read_arc(const struct mcx_snapshot *snapshot, struct mcx_arc_share *share,
                     uint32_t number)
{
    const struct mcx_arc *arc = MCX_AT(snapshot->records->arcs, mcx_arc, number);
    if (number + MCX_AHEAD < snapshot->arcs)
        __builtin_prefetch(MCX_AT(snapshot->records->arcs, mcx_arc, number + MCX_AHEAD)->counter);
    const struct mcx_counter *counter = MCX_LOAD(arc->counter);
    if (!counter)
        return;
    share->dealer.amount = mcx_recorded(snapshot, MCX_ARCS_COUNTED, number);
    share->from = mcx_arc_from(arc);
    const uint64_t pending =
        arc->jumps ? 0 : mcx_excess(mcx_counter_calls(counter), arc->attributed);
    share->pending = (uint32_t)mcx_min(mcx_min(pending, share->dealer.amount), UINT32_MAX);
}

static void weigh(struct mcx_call_list *list, uint32_t number)
{
    const struct mcx_snapshot *snapshot = list->snapshot;
    const struct mcx_edge *edge = edge_at(snapshot, number);
    const struct mcx_arc *arc = arc_of(snapshot, edge);
    if (!arc && !(edge && edge->kind == MCX_EDGE_INSTRUMENTED))
        return;
    uint64_t weight = mcx_recording->partial ? mcx_recorded(snapshot, MCX_EDGES_COUNTED, number)
                                             : mcx_load_64(&edge->counted);
    if (arc) {
        struct mcx_arc_share *share = &list->shares[arc->number];
        // Calls that were taken to be direct may have proved to be tail calls since.
        if (arc->jumps && !mcx_is_jump(edge))
            weight = mcx_min(weight, mcx_direct_calls(arc));
        if (MCX_LOAD(arc->recent) == edge)
            weight += mcx_max(share->pending, !weight);
        share->dealer.weight += weight;
        share->last_edge = number + 1;
    }
    list->counted[number] = weight;
}

bool mcx_call_list_open(struct mcx_call_list *list, const struct mcx_snapshot *snapshot,
                        struct mcx_arena *arena)
{
    *list = (struct mcx_call_list){snapshot, snapshot->edges, NULL, NULL};
    if (!MCX_NEW_FULL_ARRAY(arena, list->counted, snapshot->edges) ||
        !MCX_NEW_FULL_ARRAY(arena, list->shares, snapshot->arcs))
        return false;
    struct mcx_arc_share *shares = list->shares;
    for (uint32_t i = 0; i < snapshot->arcs; i++)
        read_arc(snapshot, &shares[i], i);
    for (uint32_t i = 0; i < snapshot->edges; i++)
        weigh(list, i);
    for (uint32_t i = 0; i < snapshot->edges; i++) {
        const struct mcx_arc *arc =
            list->counted[i] ? arc_of(snapshot, edge_at(snapshot, i)) : NULL;
        if (arc)
            list->counted[i] = mcx_deal(&shares[arc->number].dealer, list->counted[i]);
    }
    // The latest edge may be newer than the snapshot, and leave the others with no weight.
    for (uint32_t i = 0; i < snapshot->arcs; i++)
        if (shares[i].last_edge)
            list->counted[shares[i].last_edge - 1] += shares[i].dealer.amount;
    return true;
}

bool mcx_calls_at(const struct mcx_call_list *list, size_t index, struct mcx_calls *calls)
{
    const struct mcx_snapshot *snapshot = list->snapshot;
    const struct mcx_edge *edge = edge_at(snapshot, (uint32_t)index);
    const struct mcx_pool *edges = &snapshot->records->edges.pool;
    if (index + MCX_AHEAD < list->length)
        mcx_prefetch_path(
            MCX_LOAD(MCX_AT(*edges, mcx_edge, (uint32_t)index + MCX_AHEAD)->path),
            MCX_LOAD(MCX_AT(*edges, mcx_edge, (uint32_t)index + MCX_AHEAD / 2)->path));
    if (!edge)
        return false;
    const struct mcx_path *timed_path = MCX_LOAD(edge->timed_path);
    *calls = (struct mcx_calls){
        edge->caller, edge->path,
        mcx_snapshot_has(snapshot, timed_path) ? timed_path : snapshot->records->root,
        mcx_recording->partial ? mcx_recorded(snapshot, MCX_EDGES_TIMED, (uint32_t)index)
                               : mcx_load_64(&edge->timed),
        list->counted[index]};
    return calls->timed || calls->counted;
}

struct mcx_call_source mcx_calls_source(const struct mcx_call_list *list, size_t index)
{
    const struct mcx_edge *edge = edge_at(list->snapshot, (uint32_t)index);
    const struct mcx_arc *arc = arc_of(list->snapshot, edge);
    return (struct mcx_call_source){edge->kind == MCX_EDGE_INSTRUMENTED
                                        ? edge->site->module
                                        : edge->path->stats->function->module,
                                    arc ? list->shares[arc->number].from : 0};
}
