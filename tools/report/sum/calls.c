// Builds a report's sums by function, and by caller and callee.
//
// Costs come from the paths. Counts come from the arcs, which are exact, unless the filter left
// out some of the callee's paths: then they too come from the paths.

#include "tools/report/sum/report.h"

// Flags the paths that have no ancestor in the same group. Such paths' totals never overlap.
static bool *outermost_paths(const struct report *report, const size_t *group_of, size_t groups)
{
    bool *outermost = xcalloc(report->paths.count, sizeof *outermost);
    SCOPED size_t *open = xcalloc(groups, sizeof *open);
    size_t previous = NO_ROW;
    for (size_t i = 0; i < report->paths.count; i++) {
        for (; previous != report->paths.rows[i].parent;
             previous = report->paths.rows[previous].parent)
            open[group_of[previous]]--;
        outermost[i] = open[group_of[i]]++ == 0;
        previous = i;
    }
    return outermost;
}

static void add_calls(uint64_t *sum, uint64_t calls)
{
    if (calls != UNCOUNTED)
        *sum = *sum == UNCOUNTED ? calls : *sum + calls;
}

static bool arcs_apply(const struct report *report, size_t callee)
{
    const struct function_choice *choice = &report->selection->functions[callee];
    return !choice->hidden && !choice->partial;
}

static size_t function_row(struct report *report, size_t function)
{
    return TABLE_ENSURE(report->functions, KEY(function), .function = function, .calls = UNCOUNTED);
}

static void add_function_costs(struct report *report)
{
    SCOPED size_t *row_of = xcalloc(report->paths.count, sizeof *row_of);
    for (size_t i = 0; i < report->paths.count; i++)
        row_of[i] = function_row(report, report->paths.rows[i].function);
    SCOPED bool *outermost = outermost_paths(report, row_of, report->functions.count);
    for (size_t i = 0; i < report->paths.count; i++) {
        const struct path_sum *path = &report->paths.rows[i];
        struct function_sum *sum = &report->functions.rows[row_of[i]];
        sum->self += path->self;
        sum->total += outermost[i] ? path->total : 0;
        sum->wait_self += path->wait_self;
        sum->on_estimated_path |= path->estimated;
        sum->wait_total += outermost[i] ? path->wait_total : 0;
        if (!arcs_apply(report, path->function))
            add_calls(&sum->calls, path->calls);
    }
}

// A function that was only counted may be on no path. Only a report of everything lists it.
static bool may_list(const struct report *report, size_t function)
{
    const struct selection *selection = report->selection;
    const struct function_choice *choice = &selection->functions[function];
    return !choice->hidden && (!selection->narrowed || (choice->focused && !choice->partial) ||
                               table_find(&report->functions.any, KEY(function)) != NO_ROW);
}

static size_t caller_of(const struct report *report, const struct arc *arc)
{
    if (arc->frame == NO_ROW)
        return NO_ROW;
    const struct model *model = report->model;
    return model->frames.rows[visible_frame(report->selection, model, arc->frame)].function;
}

static void add_variances(struct report *report)
{
    for (size_t i = 0; i < report->model->paths.count; i++) {
        const struct path_choice *choice = &report->selection->paths[i];
        if (choice->covered && report->rank[choice->function] != NO_ROW)
            report->functions.rows[report->rank[choice->function]].self_variance +=
                sampling_variance(report->model, &report->model->paths.rows[i]);
    }
}

// A timed function's total is measured, however samples divide it.
struct marks function_marks(const struct report *report, const struct function_sum *sum,
                            enum shown_metric shown)
{
    const struct model *model = report->model;
    const struct function *function = report_function(report, sum->function);
    bool self = is_sampled(function) || is_split(function, shown);
    bool timed =
        !is_sampled(function) && !(function->flags & MCX_FUNCTION_COUNTED) && !model->unredirected;
    return (struct marks){self,
                          model->estimated || (self && !timed) ||
                              (shown != SHOW_WAIT && sum->on_estimated_path),
                          !arcs_apply(report, sum->function) &&
                              function->flags & MCX_FUNCTION_COUNTED && !is_patched(function)};
}

void sum_functions(struct report *report)
{
    const struct model *model = report->model;
    add_function_costs(report);
    EACH (arc, model->arcs) {
        size_t caller = caller_of(report, arc);
        if (caller != NO_ROW && may_list(report, caller))
            function_row(report, caller);
        if (arcs_apply(report, arc->callee) && may_list(report, arc->callee)) {
            size_t row = function_row(report, arc->callee);
            add_calls(&report->functions.rows[row].calls, arc->calls);
        }
    }
    TABLE_SORT(report->functions, row, DOWN(row->self), DOWN(row->total), row->function);

    report->rank = xcalloc(model->functions.count, sizeof *report->rank);
    for (size_t i = 0; i < model->functions.count; i++)
        report->rank[i] = NO_ROW;
    for (size_t i = 0; i < report->functions.count; i++) {
        struct function_sum *sum = &report->functions.rows[i];
        report->rank[sum->function] = i;
        if (arcs_apply(report, sum->function))
            sum->slowest_ns = slowest_call(report_function(report, sum->function));
    }
    add_variances(report);
}

static size_t call_row(struct report *report, size_t caller, size_t callee)
{
    return TABLE_ENSURE(report->calls, KEY(caller, callee), .caller = caller, .callee = callee,
                        .calls = UNCOUNTED);
}

static void add_call_costs(struct report *report)
{
    const struct path_sum *paths = report->paths.rows;
    SCOPED size_t *group_of = xcalloc(report->paths.count, sizeof *group_of); // the row plus 1
    for (size_t i = 0; i < report->paths.count; i++)
        if (paths[i].parent != NO_ROW)
            group_of[i] = call_row(report, paths[paths[i].parent].function, paths[i].function) + 1;
    SCOPED bool *outermost = outermost_paths(report, group_of, report->calls.count + 1);
    SCOPED size_t *function_of = xcalloc(report->paths.count, sizeof *function_of);
    for (size_t i = 0; i < report->paths.count; i++)
        function_of[i] = paths[i].function;
    SCOPED bool *entering = outermost_paths(report, function_of, report->model->functions.count);
    for (size_t i = 0; i < report->paths.count; i++) {
        if (group_of[i] == 0)
            continue;
        struct call_sum *sum = &report->calls.rows[group_of[i] - 1];
        sum->total += outermost[i] ? paths[i].total : 0;
        sum->entering += entering[i] ? paths[i].total : 0;
        sum->estimated |= paths[i].estimated;
        if (!arcs_apply(report, paths[i].function))
            add_calls(&sum->calls, paths[i].calls);
    }
}

void sum_calls(struct report *report)
{
    EACH (arc, report->model->arcs) {
        size_t caller = caller_of(report, arc);
        if (caller == NO_ROW || report->rank[caller] == NO_ROW ||
            report->rank[arc->callee] == NO_ROW || !arcs_apply(report, arc->callee))
            continue;
        size_t row = call_row(report, caller, arc->callee);
        add_calls(&report->calls.rows[row].calls, arc->calls);
    }
    add_call_costs(report);
    TABLE_SORT(report->calls, row, DOWN(row->total), row->caller, row->callee);
}
