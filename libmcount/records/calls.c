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
static struct mcx_link *new_link(struct mcx_records *records, uintptr_t origin,
                                 const struct mcx_call *call, enum mcx_link_kind kind)
{
    MCX_CHECK(mcx_records_are_own(records));
    struct mcx_link *link = MCX_ADD(records->links.pool, &records->arena, mcx_link, NULL);
    if (link) {
        link->key = MCX_KEY(origin, call->base);
        link->caller = call->caller;
        link->timed_path = call->timed_path;
        link->kind = (uint8_t)kind;
    }
    return link;
}

static void publish(struct mcx_records *records, struct mcx_table **table, struct mcx_link *link,
                    struct mcx_path *path)
{
    MCX_STORE(link->path, path);
    link->sibling = path->activity->newest_link;
    MCX_STORE(path->activity->newest_link, link);
    records->latest = path;
    if (link->base && mcx_table_reserve(table, &records->arena, MCX_SPARSE))
        mcx_table_add(*table, &link->key);
}

struct mcx_link *mcx_arc_link_from(const struct mcx_records *records, const struct mcx_arc *arc,
                                   const struct mcx_path *base)
{
    if (!arc->recent || arc->recent->base == base)
        return arc->recent;
    return mcx_table_find(records->links.table, MCX_KEY(arc, base));
}

static bool has_caller(const void *link, const void *caller)
{
    return ((const struct mcx_link *)link)->caller == caller;
}

struct mcx_link *mcx_arc_link_for(struct mcx_records *records, struct mcx_arc *arc,
                                  const struct mcx_call *call)
{
    struct mcx_link *link = arc->recent;
    if (link && (link->base != call->base || link->caller != call->caller))
        link = mcx_table_find_if(records->links.table, MCX_KEY(arc, call->base), has_caller,
                                 call->caller);
    if (!link) {
        struct mcx_path *path = mcx_path_to(records, call->caller, call->site->function);
        link = path ? new_link(records, (uintptr_t)arc, call, MCX_LINK_PG) : NULL;
        if (!link)
            return NULL;
        link->arc = arc;
        publish(records, &records->links.table, link, path);
    }
    link->timed_path = call->timed_path;
    MCX_STORE(arc->recent, link);
    return link;
}

void mcx_arc_attribute(struct mcx_arc *arc, struct mcx_link *link)
{
    const uint64_t calls = mcx_excess(mcx_counter_calls(arc->counter), arc->attributed);
    arc->attributed += calls;
    arc->stands_for = (uint16_t)mcx_min(calls, UINT16_MAX);
    // Tail calls are weighed as their jumpers make them: see jumps.h.
    if (!arc->jumps ||
        mcx_range_holds(link->caller->activity->function->code, mcx_arc_from(arc) - 1, 1))
        mcx_arch_add(&link->counted, calls);
}

struct mcx_link *mcx_instrumented_link_new(struct mcx_records *records, uintptr_t pc,
                                           const struct mcx_call *call)
{
    struct mcx_path *path = mcx_path_to(records, call->caller, call->site->function);
    struct mcx_link *link = path ? new_link(records, pc, call, MCX_LINK_INSTRUMENTED) : NULL;
    if (!link || !mcx_module_watch(call->site->module, &link->key, pc))
        return NULL;
    link->site = call->site;
    link->rule = call->site->rule;
    link->own_frame = true;
    publish(records, &records->instrumented_links, link, path);
    return link;
}

void mcx_hints_provide(struct mcx_records *records)
{
    if (!records->hints)
        records->hints = mcx_arena_take_array(&records->arena, MCX_HINTS, sizeof(void *));
}

void mcx_link_note_counting(const struct mcx_link *link)
{
    struct mcx_activity *activity = link->path->activity;
    // Such a function's time is its caller's.
    if (activity->function->untimed)
        return;
    activity->counted = activity->being_counted = true;
    link->caller->activity->shared = link->timed_path->activity->shared = true;
}

void mcx_link_recall(struct mcx_link *link)
{
    link->calls_to_count = 0;
    if (link->kind == MCX_LINK_PG)
        mcx_counter_allow(link->arc->counter, 0, 0);
}

void mcx_activity_recall(struct mcx_activity *activity)
{
    if (!activity->being_counted)
        return;
    activity->being_counted = false;
    for (struct mcx_link *link = activity->newest_link; link; link = link->sibling)
        mcx_link_recall(link);
}

uint64_t mcx_calls_made(const struct mcx_records *records)
{
    uint64_t calls = 0;
    MCX_EACH_IN (mcx_arc, arc, records->arcs)
        calls += arc->counter ? mcx_counter_calls(arc->counter) : 0;
    MCX_EACH_IN (mcx_link, link, records->links.pool)
        calls += link->timed + (link->kind == MCX_LINK_PG ? 0 : link->counted);
    return calls;
}

bool mcx_add_early_calls(struct mcx_records *records, struct mcx_path *caller,
                         struct mcx_function *function, uint64_t calls)
{
    const struct mcx_call call = {NULL, NULL, caller, records->root};
    struct mcx_path *path = mcx_path_to(records, caller, function);
    struct mcx_link *link = path ? new_link(records, 0, &call, MCX_LINK_EARLY) : NULL;
    if (!link)
        return false;
    link->timed = calls;
    publish(records, NULL, link, path);
    return true;
}
