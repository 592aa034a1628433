#include "tools/report/sum/diff.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/file.h"
#include "tools/common/terminal.h"
#include "tools/report/model/metric.h"

// A process's start-up alone varies by nearly this much.
enum { LEAST_NOISE_NS = 1000000 };

const char *const side_names[SIDES] = {"before", "after"};

uint64_t distance(const uint64_t values[SIDES])
{
    return values[AFTER] > values[BEFORE] ? values[AFTER] - values[BEFORE]
                                          : values[BEFORE] - values[AFTER];
}

const char *library_of(const struct model *model, const struct function *function)
{
    return function->module == model->program ? NULL : intern(file_base_name(function->module));
}

// Returns each function's row among the changes, by its rank.
static size_t *add_side(struct diff *diff, enum side side, const struct report *report)
{
    size_t *rows = xcalloc(report->functions.count, sizeof *rows);
    const struct model *model = diff->models[side] = report->model;
    for (size_t i = 0; i < report->functions.count; i++) {
        const struct function_sum *sum = &report->functions.rows[i];
        const struct function *function = report_function(report, sum->function);
        const char *library = library_of(model, function);
        size_t row = TABLE_ENSURE(diff->changes, KEY((uintptr_t)function->stem, (uintptr_t)library),
                                  .name = function->stem, .library = library);
        struct change *change = &diff->changes.rows[row];
        rows[i] = row;
        change->present[side] = true;
        change->patched[side] |= is_patched(function);
        change->self[side] += sum->self;
        change->self_error[side] =
            hypot(change->self_error[side], sqrt(sum->self_variance) / (double)model->runs);
        change->calls[side] += sum->calls == UNCOUNTED ? 0 : sum->calls;
    }
    diff->total[side] = report->total / model->runs;
    EACH (it, diff->changes) {
        it->self[side] /= model->runs;
        it->calls[side] /= model->runs;
    }
    return rows;
}

// Waiting for a CPU comes of the machine's load, and in another run may be gone or doubled.
static double load_variance(const struct model *model, const struct path *path)
{
    const struct thread *thread = &model->threads.rows[path->thread];
    if (model->shown == SHOW_CPU || thread->ready_ns == 0)
        return 0;
    double ready =
        (double)thread->ready_ns * (double)(path->wait - path->idle) / (double)thread->wait;
    return ready * ready;
}

// Gives each function's series, and the total's, the costs of one side's runs. Samples only divide
// measured times, so they add nothing to the total's variance unless a focus cuts through those.
static void add_runs(struct series *functions, struct series *total, enum side side,
                     size_t first_run, const struct report *report, const size_t *rows)
{
    const struct model *model = report->model;
    for (size_t i = 0; i < model->paths.count; i++) {
        const struct path *path = &model->paths.rows[i];
        const struct path_choice *choice = &report->selection->paths[i];
        if (!choice->covered || path->self == 0)
            continue;
        struct series *series = &functions[rows[report->rank[choice->function]]];
        size_t run = first_run + process_of(model, path->thread)->run;
        double variance = sampling_variance(model, path) / (double)model->runs;
        series->costs[run] += (double)path->self;
        double load = load_variance(model, path) / (double)model->runs;
        series->known_variance[side] += variance + load;
        total->costs[run] += (double)path->self;
        total->known_variance[side] += (report->selection->focusing ? variance : 0) + load;
    }
}

static uint64_t whole_cost(double cost)
{
    return cost < 0x1p64 ? (uint64_t)cost : UINT64_MAX;
}

static void add_noise(struct diff *diff, size_t *const rows[SIDES])
{
    struct experiment experiment = {{diff->models[BEFORE]->runs, diff->models[AFTER]->runs},
                                    diff->models[AFTER]->metric == MCX_METRIC_INSTRUCTIONS,
                                    model_counts_time(diff->models[AFTER]) ? LEAST_NOISE_NS : 0};
    size_t runs = experiment.runs[BEFORE] + experiment.runs[AFTER];
    size_t count = diff->changes.count;
    SCOPED struct series *series = xcalloc(count + 1, sizeof *series); // the total's is last
    SCOPED double *costs = xcalloc(count + 1, runs * sizeof *costs);
    for (size_t i = 0; i <= count; i++)
        series[i].costs = costs + i * runs;
    add_runs(series, &series[count], BEFORE, 0, diff->reports[BEFORE], rows[BEFORE]);
    add_runs(series, &series[count], AFTER, experiment.runs[BEFORE], diff->reports[AFTER],
             rows[AFTER]);
    find_noise(&experiment, series, count, &series[count]);
    diff->noise = whole_cost(series[count].noise);
    for (size_t i = 0; i < count; i++)
        diff->changes.rows[i].noise = whole_cost(series[i].noise);
}

void diff_make(struct diff *diff, const struct report *before, const struct report *after,
               double threshold)
{
    if (strcmp(metric_name(before->model), metric_name(after->model)) != 0)
        die("cannot compare a profile of %s with one of %s", metric_name(before->model),
            metric_name(after->model));
    *diff = (struct diff){.reports = {before, after}, .threshold = threshold};
    SCOPED size_t *rows_before = add_side(diff, BEFORE, before);
    SCOPED size_t *rows_after = add_side(diff, AFTER, after);
    add_noise(diff, (size_t *[]){rows_before, rows_after});
    TABLE_SORT(diff->changes, row, DOWN(distance(row->self)));
    for (int beyond = 1; beyond >= 0; beyond--)
        for (size_t i = 0; i < diff->changes.count; i++)
            if (is_beyond(diff->changes.rows[i].self, diff->changes.rows[i].noise) == beyond)
                diff->changes.rows[i].rank = TABLE_APPEND(diff->ranking, i) + 1;
    diff_places(diff);
}

void diff_free(struct diff *diff)
{
    TABLES_FREE(diff, changes, lines);
    free(diff->path_of);
}

bool diff_regressed(const struct diff *diff)
{
    return diff->threshold >= 0 && diff->total[AFTER] > diff->total[BEFORE] &&
           100 * (double)distance(diff->total) > diff->threshold * (double)diff->total[BEFORE];
}

double growth_percent(const uint64_t values[SIDES])
{
    return 100 * ((double)values[AFTER] - (double)values[BEFORE]) / (double)values[BEFORE];
}
