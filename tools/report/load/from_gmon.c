#include "tools/report/load/from_gmon.h"

#include <string.h>

#include "gmon/companion_reader.h"
#include "gmon/validate.h"
#include "tools/common/clock.h"
#include "tools/common/table.h"

struct bin {
    size_t function;
    uint64_t address;
    uint64_t cost;
};

struct converter {
    const struct input *input;
    struct mcx_profile *profile;
    TABLE(char) strings;
    TABLE(struct mcx_function_row) functions;
    TABLE(struct mcx_arc_row) arcs;
    TABLE(struct bin) bins;
};

static uint64_t add_string(struct converter *c, const char *text)
{
    size_t offset = c->strings.count;
    do
        TABLE_APPEND(c->strings, *text);
    while (*text++);
    return offset;
}

static bool is_row(const struct symbol *symbol, const char *name)
{
    return symbol && strcmp(symbol->name, name) == 0;
}

static bool is_function(const struct symbol *symbol)
{
    return symbol && !is_row(symbol, MCX_OVERHEAD_SYMBOL) && !is_row(symbol, MCX_OUTSIDE_SYMBOL);
}

static size_t function_of(struct converter *c, const struct symbol *symbol)
{
    size_t row = TABLE_ENSURE(c->functions, KEY(symbol->address), .address = symbol->address);
    if (!c->functions.rows[row].name)
        c->functions.rows[row].name = add_string(c, symbol->name);
    return row;
}

static void add_bin(struct converter *c, const struct mcx_gmon_bin *bin, uint64_t cost)
{
    // A function that starts inside a bin owns it, as in gprof.
    const struct symbols *symbols = &c->input->program.symbols;
    const struct symbol *symbol = symbols_find(symbols, bin->high - (bin->high > bin->low));
    if (!symbol)
        symbol = symbols_find(symbols, bin->low);
    if (is_row(symbol, MCX_OVERHEAD_SYMBOL))
        c->profile->run.overhead += cost;
    else if (!is_function(symbol))
        c->profile->run.outside += cost;
    else
        TABLE_APPEND(c->bins, function_of(c, symbol),
                     bin->low > symbol->address ? bin->low : symbol->address, cost);
}

static bool add_histogram(struct converter *c, const struct mcx_gmon_histogram *histogram,
                          struct mcx_error *error)
{
    struct mcx_run *run = &c->profile->run;
    uint64_t metric = 0;
    while (metric < MCX_METRICS && strcmp(mcx_metrics[metric].unit, histogram->unit) != 0)
        metric++;
    if (metric == MCX_METRICS)
        return mcx_fail(error, "its unit, '%s', is unknown", histogram->unit);
    if (histogram != c->input->gmon.histograms && metric != run->metric)
        return mcx_fail(error, "it mixes units");
    run->metric = metric;

    uint64_t tick = metric == MCX_METRIC_CPU ? NS_PER_SECOND / histogram->rate
                                             : mcx_metrics[metric].cost_per_tick;
    uint64_t cost;
    if (__builtin_mul_overflow(histogram->ticks, tick, &cost) ||
        __builtin_add_overflow(run->total, cost, &run->total))
        return mcx_fail(error, "its total is too large");
    for (uint32_t i = 0; i < histogram->bin_count; i++) {
        struct mcx_gmon_bin bin = mcx_gmon_bin_at(histogram, i);
        if (bin.ticks > 0)
            add_bin(c, &bin, bin.ticks * tick);
    }
    return true;
}

static void add_arc(struct converter *c, const struct mcx_gmon_arc *arc)
{
    const struct symbol *from = symbols_find(&c->input->program.symbols, arc->from);
    const struct symbol *to = symbols_find(&c->input->program.symbols, arc->to);
    if (!is_function(to) || arc->calls == 0)
        return;
    uint64_t caller = is_function(from) ? function_of(c, from) : MCX_NONE;
    uint64_t callee = function_of(c, to);
    size_t row = TABLE_ENSURE(c->arcs, KEY(caller, callee), .caller = caller, .callee = callee);
    c->arcs.rows[row].calls += arc->calls;
}

// Each of a function's paths is spread by all of the function's bins.
static void add_samples(struct converter *c)
{
    struct mcx_profile *p = c->profile;
    TABLE_SORT(c->bins, row, row->function);
    SCOPED size_t *first_bin = xcalloc(p->function_count, sizeof *first_bin);
    for (size_t i = c->bins.count; i-- > 0;)
        first_bin[c->bins.rows[i].function] = i;

    TABLE(struct mcx_sample_row) samples = {0};
    for (size_t i = 0; i < p->path_count; i++) {
        const struct mcx_path_row *path = &p->paths[i];
        for (size_t j = first_bin[path->function];
             path->self && j < c->bins.count && c->bins.rows[j].function == path->function; j++)
            TABLE_APPEND(samples, .path = i, .address = c->bins.rows[j].address,
                         .leaf_module = MCX_NONE, .entry_module = MCX_NONE,
                         .weight = c->bins.rows[j].cost);
    }
    p->sample_count = samples.count;
    p->samples = table_release(&samples.any);
    p->run.samples = c->input->gmon.ticks;
    p->run.flags = MCX_RUN_LINES;
}

static void fill_profile(struct converter *c)
{
    struct mcx_profile *p = c->profile;
    p->modules = xcalloc(p->module_count = 1, sizeof *p->modules);
    p->modules->file = add_string(c, c->input->program.path);
    p->modules->build_id = add_string(c, c->input->program.build_id);
    p->threads = xcalloc(p->thread_count = 1, sizeof *p->threads);
    p->threads->threads = 1;
    p->string_bytes = c->strings.count;
    p->strings = table_release(&c->strings.any);
    p->function_count = c->functions.count;
    p->functions = table_release(&c->functions.any);
    p->arc_count = c->arcs.count;
    p->arcs = table_release(&c->arcs.any);

    SCOPED uint64_t *self = xcalloc(p->function_count, sizeof *self);
    EACH (bin, c->bins)
        self[bin->function] += bin->cost;
    guess_paths(p, self);
    // Our own bins may hold a whole function's time at its first address.
    if (!c->input->gmon.run_id)
        add_samples(c);
}

bool profile_from_gmon(struct mcx_profile *profile, const struct input *input,
                       struct mcx_error *error)
{
    const struct mcx_gmon *gmon = &input->gmon;
    struct converter c = {.input = input, .profile = profile};
    *profile = (struct mcx_profile){.run.id = 1};
    add_string(&c, "");
    bool sound = true;
    for (size_t i = 0; sound && i < gmon->histogram_count; i++)
        sound = add_histogram(&c, &gmon->histograms[i], error);
    EACH_IN (arc, gmon->arcs, gmon->arc_count)
        add_arc(&c, arc);
    fill_profile(&c);
    table_free(&c.bins);

    if (sound && gmon->calls > 0 && profile->arc_count == 0)
        sound = mcx_fail(error, "none of its calls is to a function of %s", input->program.path);
    if (sound && mcx_profile_validate(profile, error))
        return true;
    mcx_profile_free(profile);
    return mcx_fail(error, "%s: %s", input->gmon_path, error->message);
}
