// Ties what was measured of a job's ranks to a report's functions and paths.
#include "tools/common/alloc.h"
#include "tools/report/sum/report.h"

static int by_cost(const void *left, const void *right)
{
    const struct ranged_cost *a = left;
    const struct ranged_cost *b = right;
    int greater = order(b->range->sum, a->range->sum);
    return greater ? greater : order(a->function, b->function);
}

static int by_difference(const void *left, const void *right)
{
    const struct range *a = ((const struct ranged_cost *)left)->range;
    const struct range *b = ((const struct ranged_cost *)right)->range;
    int greater = order(b->greatest - b->least, a->greatest - a->least);
    return greater ? greater : by_cost(left, right);
}

static int by_own_time(const void *left, const void *right)
{
    const struct rank *a = left;
    const struct rank *b = right;
    return own_time(a) != own_time(b) ? order(own_time(b), own_time(a))
                                      : order(a->number, b->number);
}

static void match_rows(struct report *report)
{
    const struct job *job = &report->model->job;
    struct rank_sums *sums = &report->ranks;

    for (size_t i = 0; i < report->functions.count; i++) {
        const struct function_sum *sum = &report->functions.rows[i];
        const struct function_ranges *ranges = &job->functions.rows[sum->function];
        if (ranges->self.sum == sum->self && ranges->total.sum == sum->total)
            TABLE_APPEND(sums->functions, sum->function, &ranges->self);
    }
    TABLE_SORT(sums->functions, by_difference);
    sums->paths = xcalloc(report->paths.count, sizeof *sums->paths);
    for (size_t i = 0; i < report->paths.count; i++)
        sums->paths[i] = NO_ROW;
    for (size_t i = 0; i < job->merged.count; i++) {
        const struct job_path *path = &job->paths.rows[job->merged.rows[i]];
        size_t row = report->sum_of[i];
        if (row != NO_ROW && report->paths.rows[row].function == path->function &&
            report->paths.rows[row].total == path->total.sum)
            sums->paths[row] = job->merged.rows[i];
    }
}

void sum_ranks(struct report *report)
{
    const struct job *job = &report->model->job;
    struct rank_sums *sums = &report->ranks;
    if (job->ranks.count == 0)
        return;
    match_rows(report);
    uint64_t all = 0;
    for (size_t i = 0; i < job->ranks.count; i++) {
        table_append(&sums->list.any, &job->ranks.rows[i], sizeof *job->ranks.rows);
        all += own_time(&job->ranks.rows[i]);
    }
    if (!job->unsampled) {
        TABLE_SORT(sums->list, by_own_time);
        sums->saving = own_time(sums->list.rows) - all / job->ranks.count;
    }
    for (size_t i = 0; i < job->functions.count; i++)
        if (job->functions.rows[i].mpi.sum > 0)
            TABLE_APPEND(sums->calls, i, &job->functions.rows[i].mpi);
    TABLE_SORT(sums->calls, by_cost);
}
