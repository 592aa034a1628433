// Builds a report's sums by process and thread, and merges the threads' regions.
#include <stdlib.h>

#include "tools/report/sum/report.h"

struct share {
    size_t row; // in the report's threads
    size_t function;
    uint64_t self;
};

void sum_threads(struct report *report)
{
    const struct model *model = report->model;
    for (size_t i = 0; i < model->processes.count; i++)
        TABLE_APPEND(report->processes, i);
    const struct process *processes = model->processes.rows;
    TABLE_SORT(report->processes, row, processes[*row].helper, DOWN(processes[*row].total));
    for (size_t i = 0; i < model->threads.count; i++)
        if (model->threads.rows[i].stuck_ns && report->selection->threads[i])
            TABLE_APPEND(report->stuck, i);
    TABLE_SORT(report->stuck, row, model->threads.rows[*row].idle > 0,
               DOWN(model->threads.rows[*row].stuck_ns));

    SCOPED_TABLE(struct share) shares = {0};
    for (size_t i = 0; i < report->model->paths.count; i++) {
        const struct path *path = &report->model->paths.rows[i];
        const struct path_choice *choice = &report->selection->paths[i];
        if (!choice->covered)
            continue;
        size_t row = TABLE_ENSURE(report->threads, KEY(path->thread), .thread = path->thread);
        size_t share = TABLE_ENSURE(shares, KEY(row, choice->function), row, choice->function, 0);
        shares.rows[share].self += path->self;
    }
    TABLE_SORT(shares, row, DOWN(row->self), row->function);
    for (size_t i = 0; i < shares.count && shares.rows[i].self > 0; i++) {
        struct thread_sum *sum = &report->threads.rows[shares.rows[i].row];
        sum->total += shares.rows[i].self;
        if (sum->hottest_count < THREAD_FUNCTIONS) {
            sum->hottest[sum->hottest_count].function = shares.rows[i].function;
            sum->hottest[sum->hottest_count++].self = shares.rows[i].self;
        }
    }
    TABLE_SORT(report->threads, row, DOWN(row->total), row->thread);
}

void sum_regions(struct report *report)
{
    const struct model *model = report->model;
    SCOPED size_t *row_of = xcalloc(model->regions.count, sizeof *row_of);
    for (size_t i = 0; i < model->regions.count; i++) {
        const struct region *region = &model->regions.rows[i];
        if (!report->selection->threads[region->thread])
            continue;
        size_t parent = region->parent == NO_ROW ? NO_ROW : row_of[region->parent];
        row_of[i] = TABLE_ENSURE(report->regions, KEY(parent, (uintptr_t)region->name),
                                 .parent = parent, .name = region->name);
        add_region_times(&report->regions.rows[row_of[i]].times, &region->times);
    }
    free(TABLE_SORT_TREE(report->regions, times.total_ns));
}
