#include "tools/report/model/metric.h"

#include "tools/common/terminal.h"

const char *const shown_metric_names[] = {"cpu", "wait", "wall", NULL};

static const char *culprit(const struct model *model)
{
    return model->processes.count > 1 ? "one of the profiles" : "this profile";
}

static void require_cpu_clock(const struct model *model, const char *option)
{
    if (model->metric != MCX_METRIC_CPU)
        die("%s needs a profile of CPU time, and this is one of %s (run the program without %s)",
            option, mcx_metrics[model->metric].name,
            model->metric == MCX_METRIC_WALL ? "MCOUNTX_CLOCK" : "MCOUNTX_EVENT");
}

void require_waits(const struct model *model, const char *option)
{
    require_cpu_clock(model, option);
    if (!model->has_waits)
        die("%s needs waiting times, and %s has none (run the program with this release's runtime)",
            option, culprit(model));
}

void require_slow_calls(const struct model *model, const char *option)
{
    if (!model->has_slow_calls)
        die("%s needs slow calls, and %s has none (run the program with this release's runtime)",
            option, culprit(model));
}

const char *metric_name(const struct model *model)
{
    return model->shown == SHOW_RECORDED ? mcx_metrics[model->metric].name
                                         : shown_metric_names[model->shown];
}

// Returns how much idle time it left out.
static uint64_t recost_paths(struct model *model)
{
    uint64_t idle = 0;
    EACH (path, model->paths) {
        if (model->shown == SHOW_WAIT)
            path->self = path->split = 0;
        path->self += path->wait;
        path->self -= path->idle;
        idle += path->idle;
    }
    return idle;
}

void show_metric(struct model *model, enum shown_metric metric)
{
    if (metric == SHOW_CPU)
        require_cpu_clock(model, "--metric=cpu");
    else if (metric == SHOW_WAIT)
        require_waits(model, "--metric=wait");
    else if (metric == SHOW_WALL && model->metric != MCX_METRIC_WALL)
        require_waits(model, "--metric=wall");

    if (metric == SHOW_RECORDED && model_counts_time(model))
        metric = model->metric == MCX_METRIC_WALL ? SHOW_WALL : SHOW_CPU;
    model->shown = metric;
    if (metric != SHOW_WAIT && metric != SHOW_WALL)
        return;
    // Samples and the hooks' cost are of running code.
    if (metric == SHOW_WAIT)
        model->overhead = model->spots.count = 0;

    uint64_t idle = recost_paths(model);
    size_t threads = 0;
    EACH (thread, model->threads)
        threads += thread->idle > 0;
    if (idle > 0)
        model_note(model,
                   "%.3f s in which %zu pool threads or helpers waited for work is set apart "
                   "(--idle puts it back).",
                   (double)idle / 1e9, threads);
}
