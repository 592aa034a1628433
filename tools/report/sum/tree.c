// Builds a report's paths from the covered ones, with threads merged and hidden functions cut out.

#include "tools/report/sum/report.h"

static size_t path_row(struct report *report, size_t parent, size_t function)
{
    return TABLE_ENSURE(report->paths, KEY(parent, function), .parent = parent,
                        .function = function);
}

// A timed call's total is measured even if samples divide it.
static void mark(struct path_sum *sum, const struct model *model, const struct path *path)
{
    const struct function *function = &model->functions.rows[path->function];
    const bool guessed = model->estimated && path->parent != NO_ROW;
    sum->split |= path->divided || path->split > 0 || guessed;
    sum->estimated |= guessed || is_sampled(function) ||
                      (path->divided && (function->flags & MCX_FUNCTION_COUNTED || !path->calls));
}

// A function that is only counted has an exact count for each caller, but not for each path.
struct marks path_marks(const struct report *report, const struct path_sum *path)
{
    const struct function *function = report_function(report, path->function);
    return (struct marks){path->split || is_split(function, report->model->shown), path->estimated,
                          (path->estimated || function->flags & MCX_FUNCTION_COUNTED) &&
                              !is_patched(function)};
}

static void merge_paths(struct report *report)
{
    const struct model *model = report->model;
    size_t *sum_of = report->sum_of = xcalloc(model->paths.count, sizeof *sum_of);
    for (size_t i = 0; i < model->paths.count; i++) {
        const struct path *path = &model->paths.rows[i];
        const struct path_choice *choice = &report->selection->paths[i];
        if (path->function != model->overhead_function)
            report->unfiltered_total += path->self;
        sum_of[i] = NO_ROW;
        if (!choice->on_path)
            continue;
        size_t row = path->parent == NO_ROW ? NO_ROW : sum_of[path->parent];
        if (!report->selection->functions[path->function].hidden) {
            row = path_row(report, row, path->function);
            report->paths.rows[row].calls += path->calls;
            report->paths.rows[row].covered |= choice->covered;
            mark(&report->paths.rows[row], model, path);
        }
        sum_of[i] = row;
        if (!choice->covered || path->self + path->wait == 0)
            continue;
        if (row == NO_ROW)
            row = path_row(report, NO_ROW, model->hidden_function);
        report->paths.rows[row].covered = true;
        report->paths.rows[row].self += path->self;
        report->paths.rows[row].wait_self += path->wait;
        report->total += path->self;
    }
}

void sum_tree(struct report *report)
{
    merge_paths(report);
    struct path_sum *sums = report->paths.rows;
    for (size_t i = report->paths.count; i-- > 0;) {
        sums[i].total += sums[i].self;
        sums[i].wait_total += sums[i].wait_self;
        if (sums[i].parent != NO_ROW) {
            sums[sums[i].parent].total += sums[i].total;
            sums[sums[i].parent].wait_total += sums[i].wait_total;
        }
        if (sums[i].calls == 0)
            sums[i].calls = UNCOUNTED;
    }
    SCOPED size_t *positions = TABLE_SORT_TREE(report->paths, total);
    EACH_IN (sum, report->sum_of, report->model->paths.count)
        *sum = *sum == NO_ROW ? NO_ROW : positions[*sum];
}
