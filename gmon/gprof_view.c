#include "gmon/gprof_view.h"

#include "gmon/pace.h"
#include "gmon/portion.h"

struct mcx_gprof_module {
    uint32_t first_function;
    uint32_t first_arc; // of those that lead into the module
};

// A path or an arc is hidden if its caller has no name in its callee's file.
struct mcx_gprof_function {
    uint64_t cost;
    uint64_t own;          // the part of that which is not moved from elsewhere
    uint64_t hidden_calls; // by its hidden arcs
    uint64_t placed_calls; // by its hidden paths
    uint64_t calls_before; // by those of its hidden arcs that have been written
    uint32_t module;
    uint32_t next; // in its module
    uint32_t first_sample;
    uint32_t first_hidden_path;
    uint32_t busiest_path;
    bool has_carrier;
};

// What a path's descendants hand up to it.
struct below {
    uint64_t unnamed;   // that the executable's file has no nearer name for
    uint64_t libraries; // all that was spent in them
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): `index` is a name being declared
#define EACH(index, first, next) for (uint32_t index = (first); index-- > 0; (index) = (next))

static void push(uint32_t *first, uint32_t *next, size_t index)
{
    *next = *first;
    *first = (uint32_t)index + 1;
}

static bool shows(const struct mcx_gprof_view *view, uint64_t module, uint64_t function)
{
    return function != MCX_NONE && view->functions[function].module == module &&
           view->functions[function].has_carrier;
}

static uint64_t function_of(const struct mcx_gprof_view *view, uint64_t path)
{
    return path == MCX_NONE ? MCX_NONE : view->profile->paths[path].function;
}

// The first function that the module's file has a name for, from `path` towards the root.
static uint64_t owner_of(const struct mcx_gprof_view *view, uint64_t module, uint64_t path)
{
    for (; path != MCX_NONE && !shows(view, module, function_of(view, path)); mcx_steps(1))
        path = view->profile->paths[path].parent;
    return function_of(view, path);
}

// Most paths hand up nothing, and so touch no memory.
static void add_to(uint64_t *sum, uint64_t amount)
{
    if (amount)
        *sum += amount;
}

static void add_cost(struct mcx_gprof_view *view, struct below *below, size_t index)
{
    const struct mcx_path_row *path = &view->profile->paths[index];
    const uint64_t module = view->functions[path->function].module;
    struct mcx_gprof_function *function = &view->functions[path->function];
    struct below *parent = &below[path->parent + 1], *own = &below[index + 1];
    function->own += path->self;
    add_to(shows(view, 0, path->function) ? &function->cost : &parent->unnamed,
           path->self + own->unnamed);

    // A library's function gets all below it, less what its library's other functions get there.
    const uint64_t libraries = own->libraries + (module ? path->self : 0);
    add_to(&parent->libraries, libraries);
    if (!module || !libraries || !shows(view, module, path->function))
        return;
    function->cost += libraries;
    const uint64_t owner = owner_of(view, module, path->parent);
    if (owner != MCX_NONE)
        view->functions[owner].cost -= libraries;
}

static void list_path(struct mcx_gprof_view *view, size_t index)
{
    const struct mcx_path_row *paths = view->profile->paths, *path = &paths[index];
    struct mcx_gprof_function *function = &view->functions[path->function];
    if (!function->busiest_path || path->calls >= paths[function->busiest_path - 1].calls)
        function->busiest_path = (uint32_t)index + 1;
    if (shows(view, function->module, function_of(view, path->parent)))
        return;
    function->placed_calls += path->calls;
    push(&function->first_hidden_path, &view->next_paths[index], index);
}

static void list_arc(struct mcx_gprof_view *view, size_t index)
{
    const struct mcx_arc_row *arc = &view->profile->arcs[index];
    const uint64_t module = view->functions[arc->callee].module;
    if (!shows(view, module, arc->caller))
        view->functions[arc->callee].hidden_calls += arc->calls;
    if (shows(view, module, arc->callee))
        push(&view->modules[module].first_arc, &view->next_arcs[index], index);
}

// Samples place a function's cost for gprof -l, where every thread was sampled throughout.
static void list_sample(struct mcx_gprof_view *view, size_t index)
{
    const struct mcx_sample_row *sample = &view->profile->samples[index];
    const uint64_t function = function_of(view, sample->path);
    const struct mcx_carrier *carrier = &view->carriers[function];
    if (shows(view, sample->module, function) && sample->address - carrier->address < carrier->size)
        push(&view->functions[function].first_sample, &view->next_samples[index], index);
}

bool mcx_gprof_view_open(struct mcx_gprof_view *view, const struct mcx_profile *profile,
                         const struct mcx_carrier *carriers, mcx_allocator *allocate, void *pool)
{
    const size_t samples = profile->run.flags & MCX_RUN_LINES ? profile->sample_count : 0;
    struct below *below = allocate(pool, profile->path_count + 1, sizeof *below);
    *view = (struct mcx_gprof_view){
        .profile = profile,
        .carriers = carriers,
        .modules = allocate(pool, profile->module_count, sizeof *view->modules),
        .functions = allocate(pool, profile->function_count, sizeof *view->functions),
        .next_arcs = allocate(pool, profile->arc_count + profile->path_count + samples,
                              sizeof *view->next_arcs)};
    if (!below || !view->modules || !view->functions || !view->next_arcs)
        return false;
    view->next_paths = view->next_arcs + profile->arc_count;
    view->next_samples = view->next_paths + profile->path_count;
    for (size_t i = profile->function_count; i-- > 0; mcx_steps(1)) {
        struct mcx_gprof_function *function = &view->functions[i];
        function->module = (uint32_t)profile->functions[i].module;
        function->has_carrier = carriers[i].address;
        push(&view->modules[function->module].first_function, &function->next, i);
    }
    for (size_t i = profile->path_count; i-- > 0; mcx_steps(1)) {
        if (i >= MCX_AHEAD)
            __builtin_prefetch(&view->functions[profile->paths[i - MCX_AHEAD].function]);
        add_cost(view, below, i);
        list_path(view, i);
    }
    for (size_t i = profile->arc_count; i-- > 0; mcx_steps(1)) {
        if (i >= MCX_AHEAD)
            __builtin_prefetch(&view->functions[profile->arcs[i - MCX_AHEAD].callee]);
        list_arc(view, i);
    }
    for (size_t i = samples; i-- > 0; mcx_steps(1))
        list_sample(view, i);
    view->outside = profile->run.outside + below[0].unnamed;
    return true;
}

struct file {
    const struct mcx_gprof_view *view;
    struct mcx_gmon_writer *writer;
    size_t module;
    struct mcx_carrier outside;
};

// Spreads a function's own cost over its samples' addresses, and puts the rest at its start.
static void write_costs(const struct file *file, uint32_t index)
{
    const struct mcx_gprof_view *view = file->view;
    const struct mcx_sample_row *samples = view->profile->samples;
    const struct mcx_gprof_function *function = &view->functions[index];
    const struct mcx_carrier *carrier = &view->carriers[index];
    struct mcx_dealer dealer = {function->own, 0};
    EACH (i, function->first_sample, view->next_samples[i])
        dealer.weight += samples[i].weight;
    // Samples never see a sleep, so wall time beyond what they stand for has no address.
    if (view->profile->run.metric == MCX_METRIC_WALL && dealer.weight < dealer.amount)
        dealer.weight = dealer.amount;
    EACH (i, function->first_sample, view->next_samples[i]) {
        mcx_steps(1);
        mcx_gmon_write_cost(file->writer, mcx_carrier_line(carrier, &samples[i]),
                            mcx_deal(&dealer, samples[i].weight), 0);
    }
    if (carrier->address)
        mcx_gmon_write_cost(file->writer, carrier->address,
                            function->cost - function->own + dealer.amount, carrier->size);
}

static void write_calls(const struct file *file, uint64_t caller, uint64_t address, uint64_t callee,
                        uint64_t calls)
{
    const struct mcx_carrier *to = &file->view->carriers[callee];
    const struct mcx_carrier *from =
        caller == MCX_NONE ? &file->outside : &file->view->carriers[caller];
    if (calls && mcx_carrier_counts_calls(to, from->address))
        mcx_gmon_write_calls(file->writer, mcx_carrier_site(from, address), to->address, calls);
}

// Arcs have the exact number of a function's hidden calls, and its paths say whose they are.
static void write_hidden_paths(const struct file *file, uint32_t index)
{
    const struct mcx_gprof_view *view = file->view;
    struct mcx_gprof_function *function = &view->functions[index];
    struct mcx_dealer dealer = {function->hidden_calls, function->placed_calls};
    if (dealer.amount > dealer.weight)
        dealer.amount = dealer.weight;
    function->calls_before = 0;
    uint64_t last_owner = MCX_NONE;
    uint64_t calls = 0;
    EACH (i, function->first_hidden_path, view->next_paths[i]) {
        const struct mcx_path_row *path = &view->profile->paths[i];
        const uint64_t owner = owner_of(view, file->module, path->parent);
        if (owner != last_owner) {
            write_calls(file, last_owner, 0, index, calls);
            calls = 0;
        }
        last_owner = owner;
        calls += mcx_deal(&dealer, path->calls);
        mcx_steps(1);
    }
    write_calls(file, last_owner, 0, index, calls);
}

// Recursion is folded, so a hidden arc's calls may be on no hidden path. Each of a function's
// hidden arcs then has its part of those.
static void write_arc(const struct file *file, const struct mcx_arc_row *arc)
{
    const struct mcx_gprof_view *view = file->view;
    struct mcx_gprof_function *callee = &view->functions[arc->callee];
    if (arc + MCX_AHEAD < view->profile->arcs + view->profile->arc_count)
        __builtin_prefetch(&view->carriers[arc[MCX_AHEAD].callee]);
    if (shows(view, file->module, arc->caller)) {
        write_calls(file, arc->caller, arc->address, arc->callee, arc->calls);
    } else if (callee->hidden_calls > callee->placed_calls) {
        const uint64_t path =
            arc->caller == MCX_NONE ? 0 : view->functions[arc->caller].busiest_path;
        const uint64_t unplaced = callee->hidden_calls - callee->placed_calls;
        const uint64_t given = mcx_scale(unplaced, callee->calls_before, callee->hidden_calls);
        callee->calls_before += arc->calls;
        write_calls(file, owner_of(view, file->module, path - 1), 0, arc->callee,
                    mcx_scale(unplaced, callee->calls_before, callee->hidden_calls) - given);
    }
}

void mcx_gprof_view_write(const struct mcx_gprof_view *view, struct mcx_gmon_writer *writer,
                          size_t module, struct mcx_extra_rows rows)
{
    const struct file file = {view, writer, module, {.address = rows.outside}};
    const struct mcx_gprof_module *lists = &view->modules[module];
    mcx_gmon_write_header(writer, view->profile->run.id);
    EACH (i, lists->first_function, view->functions[i].next) {
        mcx_steps(1);
        write_costs(&file, i);
    }
    if (module == 0) {
        const uint64_t size = rows.overhead ? MCX_ANCHOR_ROW_SIZE : 0;
        mcx_gmon_write_cost(writer, rows.overhead, view->profile->run.overhead, size);
        mcx_gmon_write_cost(writer, rows.outside, view->outside, size);
    }
    mcx_gmon_end_costs(writer, rows.outside);
    EACH (i, lists->first_arc, view->next_arcs[i]) {
        mcx_steps(1);
        write_arc(&file, &view->profile->arcs[i]);
    }
    EACH (i, lists->first_function, view->functions[i].next) {
        mcx_steps(1);
        write_hidden_paths(&file, i);
    }
    mcx_gmon_end_calls(writer);
}
