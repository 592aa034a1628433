// Builds a report's sums by process and thread, and merges the threads' regions.
#include <stdlib.h>

#include "tools/common/alloc.h"
#include "tools/report/sum/report.h"
#include "tools/report/sum/tree_order.h"

struct share {
    size_t row; // in the report's threads
    size_t function;
    uint64_t self;
};

static int compare_shares(const void *left, const void *right)
{
    const struct share *a = left;
    const struct share *b = right;
    return a->self != b->self ? order(b->self, a->self) : order(a->function, b->function);
}

static int compare_threads(const void *left, const void *right)
{
    const struct thread_sum *a = left;
    const struct thread_sum *b = right;
    return a->total != b->total ? order(b->total, a->total) : order(a->thread, b->thread);
}

static int compare_processes(const void *left, const void *right, void *rows)
{
    const struct process *a = (struct process *)rows + *(const size_t *)left;
    const struct process *b = (struct process *)rows + *(const size_t *)right;
    if (a->helper != b->helper)
        return order(a->helper, b->helper);
    return a->total != b->total ? order(b->total, a->total) : (a > b) - (a < b);
}

static int compare_stuck(const void *left, const void *right, void *rows)
{
    const struct thread *a = (struct thread *)rows + *(const size_t *)left;
    const struct thread *b = (struct thread *)rows + *(const size_t *)right;
    return !a->idle != !b->idle ? order(a->idle, b->idle) : order(b->stuck_ns, a->stuck_ns);
}

void sum_threads(struct report *report)
{
    const struct model *model = report->model;
    for (size_t i = 0; i < model->processes.count; i++)
        TABLE_APPEND(report->processes, i);
    qsort_r(report->processes.rows, report->processes.count, sizeof(size_t), compare_processes,
            model->processes.rows);
    for (size_t i = 0; i < model->threads.count; i++)
        if (model->threads.rows[i].stuck_ns && report->selection->threads[i])
            TABLE_APPEND(report->stuck, i);
    if (report->stuck.count > 1)
        qsort_r(report->stuck.rows, report->stuck.count, sizeof(size_t), compare_stuck,
                model->threads.rows);

    TABLE(struct share) shares = {0};
    for (size_t i = 0; i < report->model->paths.count; i++) {
        const struct path *path = &report->model->paths.rows[i];
        const struct path_choice *choice = &report->selection->paths[i];
        if (!choice->covered)
            continue;
        size_t row = TABLE_ENSURE(report->threads, KEY(path->thread), .thread = path->thread);
        size_t share = TABLE_ENSURE(shares, KEY(row, choice->function), row, choice->function, 0);
        shares.rows[share].self += path->self;
    }
    TABLE_SORT(shares, compare_shares);
    for (size_t i = 0; i < shares.count && shares.rows[i].self > 0; i++) {
        struct thread_sum *sum = &report->threads.rows[shares.rows[i].row];
        sum->total += shares.rows[i].self;
        if (sum->hottest_count < THREAD_FUNCTIONS) {
            sum->hottest[sum->hottest_count].function = shares.rows[i].function;
            sum->hottest[sum->hottest_count++].self = shares.rows[i].self;
        }
    }
    table_free(&shares.any);
    TABLE_SORT(report->threads, compare_threads);
}

static void merge_regions(struct report *report)
{
    const struct model *model = report->model;
    size_t *row_of = xcalloc(model->regions.count, sizeof *row_of);
    for (size_t i = 0; i < model->regions.count; i++) {
        const struct region *region = &model->regions.rows[i];
        if (!report->selection->threads[region->thread])
            continue;
        size_t parent = region->parent == NO_ROW ? NO_ROW : row_of[region->parent];
        row_of[i] = TABLE_ENSURE(report->regions, KEY(parent, (uintptr_t)region->name),
                                 .parent = parent, .name = region->name);
        add_region_times(&report->regions.rows[row_of[i]].times, &region->times);
    }
    free(row_of);
}

void sum_regions(struct report *report)
{
    merge_regions(report);
    struct table merged = report->regions.any;
    const struct region_sum *regions = merged.rows;
    struct tree_place *places = xcalloc(merged.count, sizeof *places);
    for (size_t i = 0; i < merged.count; i++)
        places[i] =
            (struct tree_place){.parent = regions[i].parent, .weight = regions[i].times.total_ns};
    order_tree(places, merged.count);

    report->regions.any = table_of(merged.count, sizeof *regions);
    for (size_t i = 0; i < merged.count; i++)
        report->regions.rows[places[i].position] = (struct region_sum){
            parent_position(places, i), places[i].depth, regions[i].name, regions[i].times};
    free(places);
    table_free(&merged);
}
