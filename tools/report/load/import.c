#include "tools/report/load/import.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Processes keep their own threads until the model has this many of either.
enum { MOST_PATHS_APART = 100000, MOST_THREADS_APART = 1000 };

// This holds the frame from which one function calls another, keyed by the two.
typedef TABLE(size_t) call_sites;

static const char *string(const struct import *import, uint64_t offset)
{
    return intern(import->profile->strings + offset);
}

void import_want_places(const struct import *import, enum definitions definitions)
{
    const struct mcx_profile *p = import->profile;
    EACH_IN (function, p->functions, p->function_count)
        if (definitions == DEFINE_ALL ||
            (definitions == DEFINE_INSTRUMENTED && (function->flags & MCX_FUNCTION_INSTRUMENT)))
            places_want(&import->modules[function->module]->places, function->address);
    EACH_IN (parallel, p->parallels, p->parallel_count) {
        places_want(&import->modules[parallel->module]->places, parallel->address);
        places_want(&import->modules[parallel->module]->places, parallel->call_address);
    }
    if (!import->use_samples)
        return;
    EACH_IN (sample, p->samples, p->sample_count) {
        import->modules[sample->module]->sampled = true;
        places_want(&import->modules[sample->module]->places, sample->address);
    }
    EACH_IN (arc, p->arcs, p->arc_count)
        if (arc->caller != MCX_NONE && arc->address)
            places_want(&import->modules[p->functions[arc->caller].module]->places, arc->address);
}

static const char *symbol_of(const struct import *import, const struct mcx_function_row *function)
{
    if (import->profile->strings[function->name])
        return string(import, function->name);
    uint64_t start;
    const char *name = module_symbol(import->modules[function->module], function->address, &start);
    return name ? name : internf("0x%" PRIx64, function->address);
}

static void import_symbol(struct function *function, struct module *module, uint64_t address)
{
    const struct symbol *symbol =
        module_try_open(module) ? symbols_find(&module->binary.symbols, address) : NULL;
    if (!symbol)
        return;
    function->unit = symbol->unit ? intern(symbol->unit) : NULL;
    if (symbol->alias_count == 0 || function->aliases)
        return;
    struct buffer list;
    buffer_open(&list);
    for (size_t i = 0; i <= symbol->alias_count; i++) {
        const char *name = i ? symbol->aliases[i - 1] : symbol->name;
        if (strcmp(name, function->symbol) != 0)
            fprintf(list.stream, ftell(list.stream) ? "\n%s" : "%s", name);
    }
    buffer_close(&list);
    function->aliases = intern_and_free(list.bytes);
}

static size_t import_function(const struct import *import, const struct mcx_function_row *from)
{
    struct module *module = import->modules[from->module];
    bool made_up = from->flags & MCX_FUNCTION_MADE_UP;
    size_t known = made_up ? NO_ROW : table_find(&module->functions.any, KEY(from->address));
    size_t index =
        known != NO_ROW
            ? module->functions.rows[known].function
            : model_function(import->model, made_up ? FUNCTION_RUNTIME : FUNCTION_PROFILED,
                             module->file, symbol_of(import, from), from->address);
    struct function *function = &import->model->functions.rows[index];
    if (known == NO_ROW && !made_up) {
        TABLE_ENSURE(module->functions, KEY(from->address), from->address, index);
        import_symbol(function, module, from->address);
    }
    function->flags |= from->flags;
    if (is_patched(function)) // its later calls were not timed either
        function->flags |= MCX_FUNCTION_COUNTED;
    function->slowest_ns = max_of(function->slowest_ns, from->slowest_ns);
    return index;
}

// Returns the innermost frame down to which `a` and `b` have the same inlined functions.
static size_t common_frame(const struct frame *frames, size_t a, size_t b)
{
    while (frames[a].depth > frames[b].depth)
        a = frames[a].outer;
    while (frames[b].depth > frames[a].depth)
        b = frames[b].outer;
    size_t common = a;
    for (; a != b; a = frames[a].outer, b = frames[b].outer)
        if (frames[a].function != frames[b].function)
            common = frames[a].outer;
    return common;
}

// Paths do not record where in its caller a call was made. So a callee goes under an inlined
// function only if all its calls came from there.
static void find_call_sites(const struct import *import, call_sites *sites)
{
    const struct mcx_profile *p = import->profile;
    // The OpenMP runtime calls a region's code on behalf of the call that starts it.
    SCOPED_TABLE(uint64_t) starts = {0};
    EACH_IN (row, p->parallels, p->parallel_count)
        if (row->member == 0 && row->path != MCX_NONE && row->call_address)
            TABLE_ENSURE(starts, KEY(p->paths[row->path].function, import_region_function(p, row)),
                         row->call_address);
    EACH_IN (arc, p->arcs, p->arc_count) {
        if (arc->caller == MCX_NONE)
            continue;
        size_t start = table_find(&starts.any, KEY(arc->caller, arc->callee));
        uint64_t address = start == NO_ROW ? arc->address : starts.rows[start];
        size_t frame = import_frame(import, import->functions[arc->caller],
                                    p->functions[arc->caller].module, address);
        size_t row = TABLE_ENSURE(*sites, KEY(arc->caller, arc->callee), frame);
        sites->rows[row] = common_frame(import->model->frames.rows, sites->rows[row], frame);
    }
}

static size_t call_site(const call_sites *sites, uint64_t caller, uint64_t callee)
{
    size_t row = table_find(&sites->any, KEY(caller, callee));
    return row == NO_ROW ? NO_ROW : sites->rows[row];
}

static void import_arcs(const struct import *import, const call_sites *sites)
{
    for (size_t i = 0; i < import->profile->arc_count; i++) {
        const struct mcx_arc_row *arc = &import->profile->arcs[i];
        size_t frame = call_site(sites, arc->caller, arc->callee);
        if (frame == NO_ROW && arc->caller != MCX_NONE)
            frame = model_frame(import->model, NO_ROW, import->functions[arc->caller], NULL, 0);
        size_t callee = import->functions[arc->callee];
        size_t row = TABLE_ENSURE(import->model->arcs, KEY(frame, callee), frame, callee, 0);
        import->model->arcs.rows[row].calls += arc->calls;
    }
}

static void import_paths(const struct import *import, const call_sites *sites)
{
    const struct mcx_profile *p = import->profile;
    for (size_t i = 0; i < p->path_count; i++) {
        const struct mcx_path_row *path = &p->paths[i];
        size_t parent = NO_ROW;
        if (p->functions[path->function].flags & MCX_FUNCTION_LIBRARY)
            parent = model_path(import->model, import->threads[path->thread], NO_ROW,
                                import->model->outside_function);
        if (path->parent != MCX_NONE)
            parent = import_inlined_paths(
                import->model, import->paths[path->parent],
                call_site(sites, p->paths[path->parent].function, path->function));
        import->paths[i] = model_path(import->model, import->threads[path->thread], parent,
                                      import->functions[path->function]);
        import->model->paths.rows[import->paths[i]].calls += path->calls;
        import->model->paths.rows[import->paths[i]].divided |= (path->flags & MCX_PATH_SPLIT) != 0;
    }
}

// Takes `cost`, or what is left of the run's, for a root that stands for no function.
static void add_root(struct model *model, size_t thread, size_t function, uint64_t cost,
                     uint64_t *left)
{
    cost = cost < *left ? cost : *left;
    *left -= cost;
    if (cost == 0)
        return;
    size_t path = model_path(model, thread, NO_ROW, function);
    model->paths.rows[path].self += cost;
}

// Ranks, and the processes of a large run or suite, share their threads: each one's Nth is the
// same thread. That keeps the model to the size of the merged result.
static struct key thread_key(const struct import *import, size_t thread)
{
    const struct process *process = &import->model->processes.rows[import->process];
    if (!process->shares_threads)
        return KEY(thread, import->process + 1);
    return KEY(thread, 0, import->runs_apart ? process->run : 0,
               process->rank ? 2U : process->helper);
}

static void import_threads(const struct import *import)
{
    const struct mcx_profile *p = import->profile;
    struct model *model = import->model;
    struct process *process = &model->processes.rows[import->process];
    process->shares_threads = (process->rank && model->job.ranks.count > 0) ||
                              model->paths.count > MOST_PATHS_APART ||
                              model->threads.count > MOST_THREADS_APART;
    const struct mcx_thread_row only = {.tid = p->run.pid, .threads = 1};
    for (size_t i = 0; i < p->thread_count || i == 0; i++) {
        const struct mcx_thread_row *from = p->thread_count ? &p->threads[i] : &only;
        const char *name = string(import, from->name);
        import->threads[i] = TABLE_ENSURE(model->threads, thread_key(import, i), .tid = from->tid,
                                          .name = name, .process = import->process);
        struct thread *thread = &model->threads.rows[import->threads[i]];
        thread->name = thread->name == name ? name : intern("");
        thread->threads += from->threads;
        thread->cost += from->overhead + from->outside;
        process->wait += from->outside_wait;
    }
    SCOPED uint64_t *selves = xcalloc(p->function_count, sizeof *selves);
    uint64_t most = 0;
    process->total = p->run.outside;
    EACH_IN (path, p->paths, p->path_count) {
        model->threads.rows[import->threads[path->thread]].cost += path->self;
        process->total += path->self;
        process->wait += path->wait;
        selves[path->function] += path->self;
        if (selves[path->function] > most) {
            most = selves[path->function];
            process->hottest = import->functions[path->function];
        }
    }
}

// What the run has beyond its threads' shares goes to the first thread.
static void import_roots(const struct import *import)
{
    const struct mcx_profile *p = import->profile;
    struct model *model = import->model;
    uint64_t overhead = p->run.overhead;
    uint64_t outside = p->run.outside;
    for (size_t i = 0; i < p->thread_count; i++) {
        add_root(model, import->threads[i], model->overhead_function, p->threads[i].overhead,
                 &overhead);
        add_root(model, import->threads[i], model->outside_function, p->threads[i].outside,
                 &outside);
    }
    add_root(model, import->threads[0], model->overhead_function, overhead, &overhead);
    add_root(model, import->threads[0], model->outside_function, outside, &outside);
}

static void import_regions(const struct import *import)
{
    for (size_t i = 0; i < import->profile->region_count; i++) {
        const struct mcx_region_row *from = &import->profile->regions[i];
        size_t parent = from->parent == MCX_NONE ? NO_ROW : import->regions[from->parent];
        size_t thread = import->threads[from->thread];
        const char *name = string(import, from->name);
        import->regions[i] =
            TABLE_ENSURE(import->model->regions, KEY(parent, thread, (uintptr_t)name),
                         .parent = parent, .thread = thread, .name = name);
        add_region_times(&import->model->regions.rows[import->regions[i]].times,
                         &(struct region_times){from->count, from->total_ns, from->min_ns,
                                                from->max_ns, from->unclosed});
    }
}

void import_profile(struct import *import)
{
    const struct mcx_profile *p = import->profile;
    import->threads = xcalloc(p->thread_count + 1, sizeof *import->threads);
    import->regions = xcalloc(p->region_count, sizeof *import->regions);
    import->functions = xcalloc(p->function_count, sizeof *import->functions);
    import->paths = xcalloc(p->path_count, sizeof *import->paths);
    for (size_t i = 0; i < p->function_count; i++)
        import->functions[i] = import_function(import, &p->functions[i]);
    import_threads(import);

    call_sites sites = {0};
    if (import->use_samples)
        find_call_sites(import, &sites);
    import_arcs(import, &sites);
    import_paths(import, &sites);
    table_free(&sites);

    import_self_costs(import);
    import_roots(import);
    import_regions(import);
    import_elapsed(import);
    import_parallels(import);
    free(import->threads);
    free(import->regions);
    free(import->functions);
    free(import->paths);
}
