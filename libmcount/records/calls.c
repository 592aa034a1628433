#include "libmcount/records/calls.h"

#include "libmcount/code/modules.h"
#include "libmcount/records/paths.h"

struct mcx_arc *mcx_arc_for(struct mcx_records *records, const struct mcx_site *site, uintptr_t pc,
                            uintptr_t from)
{
    struct mcx_counter *counter = mcx_counter_find(records->counters, MCX_KEY(pc, from));
    if (counter)
        return counter->arc;
    MCX_CHECK(mcx_records_are_own(records));
    uint32_t number;
    counter = mcx_counter_new(&records->counters, &records->arena, MCX_KEY(pc, from));
    struct mcx_arc *arc =
        counter ? MCX_ADD(records->arcs, &records->arena, mcx_arc, &number) : NULL;
    if (!arc)
        return NULL;
    arc->number = number;
    counter->arc = arc;
    MCX_STORE(arc->counter, counter);
    if (!mcx_module_watch(site->module, &counter->key, pc))
        return NULL;
    MCX_STORE(counter->key.first, pc);
    return arc;
}

struct mcx_arc *mcx_arc_of(const struct mcx_records *records, const struct mcx_function *function,
                           uintptr_t from)
{
    const struct mcx_counter *counter = mcx_counter_find(
        records->counters, MCX_KEY(function->code.start + function->hook_offset, from));
    return counter ? counter->arc : NULL;
}

// The caller fills in the rest, and then publishes it.
static struct mcx_edge *new_edge(struct mcx_records *records, uintptr_t origin,
                                 const struct mcx_call *call, enum mcx_edge_kind kind)
{
    MCX_CHECK(mcx_records_are_own(records));
    struct mcx_edge *edge = MCX_ADD(records->edges.pool, &records->arena, mcx_edge, NULL);
    if (edge) {
        edge->key = MCX_KEY(origin, call->base);
        edge->caller = call->caller;
        edge->timed_path = call->timed_path;
        edge->kind = (uint8_t)kind;
    }
    return edge;
}

static void publish(struct mcx_records *records, struct mcx_table **table, struct mcx_edge *edge,
                    struct mcx_path *path)
{
    MCX_STORE(edge->path, path);
    edge->sibling = path->stats->newest_edge;
    MCX_STORE(path->stats->newest_edge, edge);
    records->latest = path;
    // Every instrumented call may probe its table, but under -pg only a timed one does.
    if (table && edge->base &&
        mcx_table_reserve(table, &records->arena,
                          edge->kind == MCX_EDGE_PG ? MCX_DENSE : MCX_SPARSE))
        mcx_table_add(*table, &edge->key);
}

struct mcx_edge *mcx_arc_edge_from(const struct mcx_records *records, const struct mcx_arc *arc,
                                   const struct mcx_path *base)
{
    if (!arc->recent || arc->recent->base == base)
        return arc->recent;
    return mcx_table_find(records->edges.table, MCX_KEY(arc, base));
}

static bool has_caller(const void *edge, const void *caller)
{
    return ((const struct mcx_edge *)edge)->caller == caller;
}

struct mcx_edge *mcx_arc_edge_for(struct mcx_records *records, struct mcx_arc *arc,
                                  const struct mcx_call *call)
{
    struct mcx_edge *edge = arc->recent;
    if (edge && (edge->base != call->base || edge->caller != call->caller))
        edge = mcx_table_find_if(records->edges.table, MCX_KEY(arc, call->base), has_caller,
                                 call->caller);
    if (!edge) {
        struct mcx_path *path = mcx_path_to(records, call->caller, call->site->function);
        edge = path ? new_edge(records, (uintptr_t)arc, call, MCX_EDGE_PG) : NULL;
        if (!edge)
            return NULL;
        edge->arc = arc;
        publish(records, &records->edges.table, edge, path);
    }
    edge->timed_path = call->timed_path;
    MCX_STORE(arc->recent, edge);
    return edge;
}

void mcx_arc_attribute(struct mcx_arc *arc, struct mcx_edge *edge)
{
    const uint64_t calls = mcx_excess(mcx_counter_calls(arc->counter), arc->attributed);
    arc->attributed += calls;
    arc->stands_for = mcx_min(calls, INT32_MAX) & INT32_MAX;
    // Tail calls are weighed as their jumpers make them: see jumps.h.
    if (!arc->jumps || !mcx_is_jump(edge))
        mcx_arch_add(&edge->counted, calls);
}

struct mcx_edge *mcx_instrumented_edge_new(struct mcx_records *records, uintptr_t pc,
                                           const struct mcx_call *call)
{
    struct mcx_path *path = mcx_path_to(records, call->caller, call->site->function);
    struct mcx_edge *edge = path ? new_edge(records, pc, call, MCX_EDGE_INSTRUMENTED) : NULL;
    if (!edge || !mcx_module_watch(call->site->module, &edge->key, pc))
        return NULL;
    edge->site = call->site;
    edge->rule = call->site->rule;
    edge->own_frame = true;
    publish(records, &records->instrumented_edges, edge, path);
    return edge;
}

void mcx_hints_provide(struct mcx_records *records)
{
    if (!records->hints)
        records->hints = mcx_arena_take_array(&records->arena, MCX_HINTS, sizeof(void *));
}

void mcx_edge_note_counting(const struct mcx_edge *edge)
{
    struct mcx_stats *stats = edge->path->stats;
    // Such a function's time is its caller's.
    if (mcx_is_never_timed(stats->function))
        return;
    stats->counted = stats->being_counted = true;
    edge->caller->stats->shared = edge->timed_path->stats->shared = true;
}

void mcx_edge_recall(struct mcx_edge *edge)
{
    edge->calls_to_count = 0;
    if (edge->kind == MCX_EDGE_PG)
        mcx_counter_allow(edge->arc->counter, 0, 0);
}

void mcx_stats_recall(struct mcx_stats *stats)
{
    if (!stats->being_counted)
        return;
    stats->being_counted = false;
    for (struct mcx_edge *edge = stats->newest_edge; edge; edge = edge->sibling)
        mcx_edge_recall(edge);
}

uint64_t mcx_calls_made(const struct mcx_records *records)
{
    uint64_t calls = 0;
    MCX_EACH_IN (mcx_arc, arc, records->arcs)
        calls += arc->counter ? mcx_counter_calls(arc->counter) : 0;
    MCX_EACH_IN (mcx_edge, edge, records->edges.pool)
        calls += edge->timed + (edge->kind == MCX_EDGE_PG ? 0 : edge->counted);
    return calls;
}

bool mcx_add_early_calls(struct mcx_records *records, struct mcx_path *caller,
                         struct mcx_function *function, uint64_t calls)
{
    const struct mcx_call call = {NULL, NULL, caller, records->root};
    struct mcx_path *path = mcx_path_to(records, caller, function);
    struct mcx_edge *edge = path ? new_edge(records, 0, &call, MCX_EDGE_EARLY) : NULL;
    if (!edge)
        return false;
    edge->timed = calls;
    publish(records, NULL, edge, path);
    return true;
}
