#include "libmcount/track/placing.h"

#include "libmcount/records/paths.h"
#include "libmcount/track/budget.h"
#include "libmcount/track/stack.h"

static bool made_call(const struct mcx_path *path, const struct mcx_arrival *arrival)
{
    return mcx_made_call(path, mcx_arc_from(arrival->arc));
}

// Where the caller's instruction went, if it was a direct call to another function; else 0.
static uintptr_t other_target(const struct mcx_path *caller, const struct mcx_arrival *arrival)
{
    const struct mcx_function *function = caller->stats->function;
    const uintptr_t from = mcx_arc_from(arrival->arc);
    const uintptr_t target =
        from >= function->code.start + MCX_ARCH_CALL_SIZE
            ? mcx_module_call_target(function->module, function->module == arrival->site->module,
                                     from)
            : 0;
    return target == arrival->site->function->code.start ? 0 : target;
}

// Counted callers may differ from one call to the next, so the last walk's result is trusted only
// while the budget is short.
struct mcx_path *mcx_known_caller(const struct mcx_thread *thread,
                                  const struct mcx_arrival *arrival)
{
    const struct mcx_frame *top = thread->stack.top;
    if (thread->stack.jumped || top->slot <= (uintptr_t)arrival->slot)
        return NULL;
    const struct mcx_edge *edge = mcx_arc_edge_from(&thread->records, arrival->arc, top->path);
    if (edge &&
        ((edge->caller == top->path && !top->path->stats->shared) || !mcx_budget_is_ample(thread)))
        return edge->caller;
    return made_call(top->path, arrival) && !other_target(top->path, arrival) &&
                   !arrival->arc->jumps
               ? top->path
               : NULL;
}

struct mcx_edge *mcx_edge_from(struct mcx_thread *thread, const struct mcx_arrival *arrival,
                               struct mcx_path *caller)
{
    mcx_stack_land(thread, thread->stack.top->timed_path);
    const struct mcx_frame *top = thread->stack.top;
    return mcx_arc_edge_for(&thread->records, arrival->arc,
                            &(struct mcx_call){arrival->site, top->path, caller, top->timed_path});
}

// New arcs come in runs, each called by the one before or by one of its callers.
static struct mcx_path *guess_caller(const struct mcx_thread *thread,
                                     const struct mcx_arrival *arrival)
{
    enum { MOST_STEPS = 8 };
    const struct mcx_records *records = &thread->records;
    if (made_call(thread->stack.top->path, arrival))
        return thread->stack.top->path;
    struct mcx_path *path = records->latest;
    for (int steps = 0; path && steps < MOST_STEPS; steps++, path = path->parent)
        if (made_call(path, arrival))
            return path;
    const struct mcx_function *function = mcx_function_around(mcx_arc_from(arrival->arc) - 1);
    const struct mcx_stats *stats =
        function && !function->instrumented ? mcx_stats_of(records, function) : NULL;
    return stats && stats->first_path ? mcx_path_numbered(records, stats->first_path) : NULL;
}

struct mcx_edge *mcx_guess_edge(struct mcx_thread *thread, const struct mcx_arrival *arrival)
{
    struct mcx_path *caller = guess_caller(thread, arrival);
    const uintptr_t target = caller ? other_target(caller, arrival) : 0;
    struct mcx_function *jumper = target ? mcx_function_in(target) : NULL;
    if (jumper && !jumper->instrumented)
        caller = mcx_path_to(&thread->records, caller, jumper);
    return caller ? mcx_arc_edge_for(&thread->records, arrival->arc,
                                     &(struct mcx_call){arrival->site, NULL, caller,
                                                        thread->stack.top->timed_path})
                  : NULL;
}
