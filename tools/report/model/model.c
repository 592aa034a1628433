#include "tools/report/model/model.h"

static size_t runtime_function(struct model *model, const char *symbol)
{
    return model_function(model, FUNCTION_RUNTIME, model->program, intern(symbol), 0);
}

void model_start(struct model *model, const char *program)
{
    model->program = intern(program);
    model->shown = SHOW_RECORDED;
    model->overhead_function = runtime_function(model, MCX_OVERHEAD_SYMBOL);
    model->outside_function = runtime_function(model, MCX_OUTSIDE_SYMBOL);
    model->hidden_function = runtime_function(model, "(hidden)");
}

void model_free(struct model *model)
{
    TABLES_FREE(model, functions, notes);
    TABLES_FREE(&model->job, ranks, merged);
}

size_t model_function(struct model *model, enum function_kind kind, const char *module,
                      const char *symbol, uint64_t identity)
{
    return TABLE_ENSURE(model->functions, KEY(kind, (uintptr_t)module, (uintptr_t)symbol, identity),
                        .kind = kind, .module = module, .symbol = symbol);
}

size_t model_frame(struct model *model, size_t outer, size_t function, const char *file,
                   uint64_t line)
{
    size_t depth = outer == NO_ROW ? 0 : model->frames.rows[outer].depth + 1;
    return TABLE_ENSURE(model->frames, KEY(outer, function, (uintptr_t)file, line), outer, depth,
                        function, file, line);
}

size_t model_path(struct model *model, size_t thread, size_t parent, size_t function)
{
    return TABLE_ENSURE(model->paths, KEY(thread, parent, function), .parent = parent,
                        .function = function, .thread = thread);
}

void add_region_times(struct region_times *sum, const struct region_times *times)
{
    if (times->count > 0 && (sum->count == 0 || times->min_ns < sum->min_ns))
        sum->min_ns = times->min_ns;
    if (times->max_ns > sum->max_ns)
        sum->max_ns = times->max_ns;
    sum->count += times->count;
    sum->total_ns += times->total_ns;
    sum->unclosed += times->unclosed;
}

void model_add_note(struct model *model, const char *note)
{
    TABLE_ENSURE(model->notes, KEY((uintptr_t)note), note);
}

bool model_counts_time(const struct model *model)
{
    return model->metric == MCX_METRIC_CPU || model->metric == MCX_METRIC_WALL;
}

const char *model_unit(const struct model *model)
{
    return model_counts_time(model) ? "nanoseconds" : "events";
}
