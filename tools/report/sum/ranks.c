// Ties what was measured of a job's ranks to a report's functions and paths.
#include "tools/report/sum/report.h"

static void match_rows(struct report *report)
{
    const struct job *job = &report->model->job;
    struct rank_sums *sums = &report->ranks;

    EACH (sum, report->functions) {
        const struct function_ranges *ranges = &job->functions.rows[sum->function];
        if (ranges->self.sum == sum->self && ranges->total.sum == sum->total)
            TABLE_APPEND(sums->functions, sum->function, &ranges->self);
    }
    TABLE_SORT(sums->functions, row, DOWN(row->range->greatest - row->range->least),
               DOWN(row->range->sum), row->function);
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
    EACH (rank, job->ranks) {
        table_append(&sums->list.any, rank, sizeof *job->ranks.rows);
        all += own_time(rank);
    }
    if (!job->unsampled) {
        TABLE_SORT(sums->list, row, DOWN(own_time(row)));
        sums->saving = own_time(sums->list.rows) - all / job->ranks.count;
    }
    for (size_t i = 0; i < job->functions.count; i++)
        if (job->functions.rows[i].mpi.sum > 0)
            TABLE_APPEND(sums->calls, i, &job->functions.rows[i].mpi);
    TABLE_SORT(sums->calls, row, DOWN(row->range->sum));
}
