#include "tools/report/export/export.h"

static void put_region(struct json *json, const struct report *report,
                       const struct parallel_sum *sum)
{
    const struct parallel_region *region = &report->model->parallel_regions.rows[sum->region];
    size_t function = region->function == NO_ROW ? NO_ROW : report->rank[region->function];
    json_string(json, "name", region->name);
    json_string(json, "holder",
                region->holder == NO_ROW ? NULL : report_function(report, region->holder)->name);
    json_string(json, "file", region->file);
    json_uint_if(json, "line", region->line, region->line);
    json_uint_if(json, "function", function != NO_ROW, function);
    json_uint_if(json, "context", sum->path != NO_ROW, sum->path);
    json_bool(json, "nested", sum->nested);
    json_uint(json, "runs", sum->leader.runs);
    json_uint(json, "elapsed_ns", seat_elapsed(&sum->leader));
    json_uint(json, "imbalance_ns", sum->imbalance_ns);
    json_uint(json, "overhead_ns", sum->overhead_ns);
    JSON_ROWS (json, "threads", it, report->parallel.members.rows + sum->first_member,
               sum->member_count) {
        json_uint(json, "number", it->member);
        json_uint(json, "runs", it->times.runs);
        json_uint(json, "work_ns", it->times.work_ns);
        json_uint(json, "barrier_ns", it->times.barrier_ns);
        json_uint(json, "lock_ns", it->times.lock_ns);
    }
}

void put_parallel(struct json *json, const struct report *report)
{
    const struct parallel_sums *sums = &report->parallel;
    if (report->model->seats.count == 0)
        return;
    json_begin_object(json, "parallel");
    json_uint(json, "serial_ns", sums->serial_ns);
    json_uint(json, "parallel_ns", sums->parallel_ns);
    json_uint(json, "work_ns", sums->work_ns);
    json_double(json, "serial_share", serial_share(sums));
    json_double(json, "speedup_limit", 1 / serial_share(sums));
    JSON_ROWS (json, "regions", sum, sums->regions.rows, sums->regions.count)
        put_region(json, report, sum);
    json_end_object(json);
}

static void put_range(struct json *json, const char *key, const struct range *range, size_t ranks)
{
    json_begin_object(json, key);
    json_uint(json, "least", range->least);
    json_uint(json, "least_rank", range->least_rank);
    json_uint(json, "mean", range->sum / ranks);
    json_uint(json, "greatest", range->greatest);
    json_uint(json, "greatest_rank", range->greatest ? range->greatest_rank : range->least_rank);
    json_begin_array(json, "groups");
    for (size_t i = 0; i < rank_groups(ranks); i++)
        json_uint(json, NULL,
                  range->groups[i] / (group_start(i + 1, ranks) - group_start(i, ranks)));
    json_end_array(json);
    json_end_object(json);
}

static void put_rank_list(struct json *json, const struct job *job, bool has_waits)
{
    JSON_ROWS (json, "list", rank, job->ranks.rows, job->ranks.count) {
        json_uint(json, "rank", rank->number);
        json_uint(json, "elapsed_ns", rank->elapsed_ns);
        json_uint(json, "total", rank->total);
        json_uint_if(json, "wait_ns", has_waits, rank->wait);
        json_uint_if(json, "blocked_ns", has_waits, rank->blocked);
        json_uint_if(json, "mpi", !job->unsampled, rank->mpi);
        json_uint_if(json, "compute", !job->unsampled, rank->total - rank->mpi);
    }
    for (size_t i = 0; json_next_row(json, "groups", i, rank_groups(job->ranks.count)); i++) {
        json_uint(json, "first", job->ranks.rows[group_start(i, job->ranks.count)].number);
        json_uint(json, "last", job->ranks.rows[group_start(i + 1, job->ranks.count) - 1].number);
    }
}

static void put_costs(struct json *json, const struct report *report, const struct job *job)
{
    const struct rank_sums *sums = &report->ranks;
    JSON_ROWS (json, "functions", it, sums->functions.rows, sums->functions.count) {
        json_uint(json, "function", report->rank[it->function]);
        put_range(json, "self", &job->functions.rows[it->function].self, job->ranks.count);
        put_range(json, "total", &job->functions.rows[it->function].total, job->ranks.count);
    }
    json_begin_array(json, "contexts");
    for (size_t i = 0; i < report->paths.count; i++) {
        if (sums->paths[i] == NO_ROW)
            continue;
        json_begin_object(json, NULL);
        json_uint(json, "context", i);
        put_range(json, "total", &job->paths.rows[sums->paths[i]].total, job->ranks.count);
        json_end_object(json);
    }
    json_end_array(json);
}

void put_ranks(struct json *json, const struct report *report)
{
    const struct job *job = &report->model->job;
    if (job->ranks.count == 0)
        return;
    json_begin_object(json, "ranks");
    json_uint_if(json, "slowest", !job->unsampled, report->ranks.list.rows->number);
    json_bool(json, "mpi_known", !job->unsampled);
    put_rank_list(json, job, report->model->has_waits);
    put_costs(json, report, job);
    JSON_ROWS (json, "mpi_calls", call, report->ranks.calls.rows, report->ranks.calls.count) {
        json_string(json, "name", report_function(report, call->function)->name);
        put_range(json, "total", call->range, job->ranks.count);
    }
    json_end_object(json);
}
