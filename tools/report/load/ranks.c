#include "tools/report/load/runs.h"

#include <stdlib.h>
#include <strings.h>

#include "tools/report/model/idle.h"

// The MPI standard reserves both prefixes, in every language.
static bool is_mpi_call(const struct function *function)
{
    return strncasecmp(function->symbol, "MPI_", 4) == 0 ||
           strncasecmp(function->symbol, "PMPI_", 5) == 0;
}

static size_t job_path(struct model *model, size_t parent, size_t function)
{
    struct job *job = &model->job;
    size_t row = table_find(&job->paths.any, KEY(parent, function));
    if (row != NO_ROW)
        return row;
    size_t caller = parent;
    while (caller != NO_ROW && job->paths.rows[caller].function != function)
        caller = job->paths.rows[caller].parent;
    const struct function *called = &model->functions.rows[function];
    bool in_mpi = (parent != NO_ROW && job->paths.rows[parent].in_mpi) ||
                  (called->kind == FUNCTION_UNPROFILED && is_mpi_call(called));
    return TABLE_ENSURE(job->paths, KEY(parent, function), .parent = parent, .function = function,
                        .outermost = caller == NO_ROW, .in_mpi = in_mpi,
                        .total.least_rank = job->ranks.rows[0].number);
}

// Adds rows for the model's new functions and paths, which had no cost in earlier ranks.
static void catch_up(struct rank_meter *meter)
{
    struct model *model = meter->model;
    struct job *job = &model->job;
    const struct range none = {.least_rank = job->ranks.rows[0].number};
    while (job->functions.count < model->functions.count)
        TABLE_APPEND(job->functions, none, none, none);
    while (job->merged.count < model->paths.count) {
        const struct path *path = &model->paths.rows[job->merged.count];
        size_t parent = path->parent == NO_ROW ? NO_ROW : job->merged.rows[path->parent];
        TABLE_APPEND(job->merged, job_path(model, parent, path->function));
        TABLE_APPEND(meter->seen, 0);
    }
}

static void add_cost(const struct rank_meter *meter, struct range *range, uint64_t cost)
{
    size_t position = meter->model->job.ranks.count - 1;
    uint64_t rank = meter->model->job.ranks.rows[position].number;
    if (position == 0 || cost < range->least) {
        range->least = cost;
        range->least_rank = rank;
    }
    if (cost > range->greatest) {
        range->greatest = cost;
        range->greatest_rank = rank;
    }
    range->sum += cost;
    range->groups[rank_group(position, meter->ranks)] += cost;
}

// The cost that the model has gained since the previous rank belongs to the latest one.
static void close_rank(struct rank_meter *meter)
{
    struct model *model = meter->model;
    struct job *job = &model->job;
    struct rank *rank = &job->ranks.rows[job->ranks.count - 1];
    catch_up(meter);
    SCOPED uint64_t *totals = xcalloc(job->paths.count, sizeof *totals);
    struct {
        uint64_t self, total, mpi;
    } *costs = xcalloc(job->functions.count, sizeof *costs);
    for (size_t i = 0; i < model->paths.count; i++) {
        const struct path *path = &model->paths.rows[i];
        if (!process_of(model, path->thread)->rank)
            continue;
        uint64_t self = path->self - meter->seen.rows[i];
        meter->seen.rows[i] = path->self;
        totals[job->merged.rows[i]] += self;
        costs[path->function].self += self;
        rank->total += path->function == model->overhead_function ? 0 : self;
        rank->mpi += job->paths.rows[job->merged.rows[i]].in_mpi ? self : 0;
    }
    for (size_t i = job->paths.count; i-- > 0;) {
        struct job_path *path = &job->paths.rows[i];
        add_cost(meter, &path->total, totals[i]);
        costs[path->function].total += path->outermost ? totals[i] : 0;
        if (path->parent == NO_ROW)
            continue;
        totals[path->parent] += totals[i];
        if (path->in_mpi && !job->paths.rows[path->parent].in_mpi)
            costs[path->function].mpi += totals[i];
    }
    for (size_t i = 0; i < job->functions.count; i++) {
        add_cost(meter, &job->functions.rows[i].self, costs[i].self);
        add_cost(meter, &job->functions.rows[i].total, costs[i].total);
        add_cost(meter, &job->functions.rows[i].mpi, costs[i].mpi);
    }
    free(costs);
}

void rank_meter_start(struct rank_meter *meter, struct model *model)
{
    const struct process *all = model->processes.rows;
    size_t ranks = 0;
    for (size_t i = 0; i < model->processes.count; i++)
        ranks += all[i].rank != (i ? all[i - 1].rank : 0);
    *meter = (struct rank_meter){.model = model, .ranks = ranks > 1 ? ranks : 0};
}

// A wait for events is taken for MPI's own. Any other blocking is the rank holding itself up.
static void add_waits(struct rank *rank, const struct mcx_profile *p)
{
    size_t first = 0;
    for (size_t i = 0; i < p->thread_count; i++)
        first = p->threads[i].tid == p->run.pid ? i : first;
    uint64_t wait = p->threads[first].outside_wait;
    uint64_t excused = p->threads[first].ready_ns;
    uint64_t named = 0;
    EACH_IN (path, p->paths, p->path_count)
        wait += path->thread == first ? path->wait : 0;
    EACH_IN (it, p->waits, p->wait_count)
        if (p->paths[it->path].thread == first)
            *(awaits_work(p->strings + it->call) ? &excused : &named) += it->wait_ns;
    rank->wait += wait;
    if (p->threads[first].flags & MCX_THREAD_READY_KNOWN)
        rank->blocked += wait > excused ? wait - excused : 0;
    else
        rank->blocked += named;
}

void rank_meter_expect(struct rank_meter *meter, const struct mcx_profile *profile)
{
    if (!meter->ranks || !profile->run.rank)
        return;
    struct job *job = &meter->model->job;
    uint64_t number = profile->run.rank - 1;
    if (job->ranks.count > 0 && job->ranks.rows[job->ranks.count - 1].number == number) {
        model_note(meter->model, "Where a rank has several profiles, they are added up.");
    } else {
        if (job->ranks.count > 0)
            close_rank(meter);
        TABLE_APPEND(job->ranks, .number = number);
    }
    job->ranks.rows[job->ranks.count - 1].elapsed_ns += profile->run.wall_ns;
    if (meter->model->has_waits && profile->thread_count > 0)
        add_waits(&job->ranks.rows[job->ranks.count - 1], profile);
    job->unsampled |= !(profile->run.flags & MCX_RUN_LINES);
}

void rank_meter_finish(struct rank_meter *meter)
{
    struct job *job = &meter->model->job;
    if (job->ranks.count > 0)
        close_rank(meter);
    job->unsampled |= meter->model->spots.count == 0;
    table_free(&meter->seen);
}
