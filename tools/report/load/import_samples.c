// Spreads paths' self costs over instructions, inlined functions and unprofiled callees.
#include <inttypes.h>

#include "tools/report/load/import.h"
#include "tools/report/load/linkage.h"

enum { BRIEF_PERIODS = 2 };

// How far the dividing of one path's cost has got.
struct division {
    uint64_t whole;
    uint64_t all_weight;
    uint64_t weight;
    uint64_t cost;
};

// Rounding the running sum, and not each part, keeps the parts adding up to the whole.
static uint64_t next_part(struct division *division, uint64_t weight)
{
    uint64_t whole = division->whole;
    division->weight += weight;
    double share = (double)whole * ((double)division->weight / (double)division->all_weight);
    bool last = division->weight == division->all_weight || share >= (double)whole;
    uint64_t given = division->cost;
    division->cost = last ? whole : (uint64_t)share;
    return division->cost - given;
}

// Samples see only running code, so under the wall clock they divide only a path's CPU time.
static void start_divisions(const struct mcx_profile *p, struct division *divisions)
{
    double weight = 0;
    EACH_IN (sample, p->samples, p->sample_count) {
        divisions[sample->path].all_weight += sample->weight;
        weight += (double)sample->weight;
    }
    for (size_t i = 0; weight > 0 && i < p->path_count; i++) {
        double running = (double)p->run.cpu_ns * ((double)divisions[i].all_weight / weight);
        bool waited = p->run.metric == MCX_METRIC_WALL && running < (double)p->paths[i].self;
        divisions[i].whole = waited ? (uint64_t)running : p->paths[i].self;
    }
}

static size_t unprofiled(struct model *model, const struct module *module, const char *symbol)
{
    return model_function(model, FUNCTION_UNPROFILED, module->file, symbol, 0);
}

// The imported symbol is the best name, since the source uses it and stripping leaves it. It does
// not apply if the call was passed on to a module that does not export that name.
static size_t called_function(const struct import *import, const struct mcx_sample_row *sample,
                              struct module *module, uint64_t address)
{
    const char *name = module_import_called(import->modules[sample->module], sample->address);
    if (name && (!module_open(module) || linkage_exports(&module->linkage, name)))
        return unprofiled(import->model, module, name);
    uint64_t start;
    name = module_symbol(module, address, &start);
    if (!name)
        name = internf("0x%" PRIx64, start ? start : address);
    return unprofiled(import->model, module, name);
}

// Finds the function that the sample's path called, and the one that was running if that is
// another. Unnamed helpers count as the function that was called.
static size_t unprofiled_functions(const struct import *import, const struct mcx_sample_row *sample,
                                   size_t functions[2])
{
    if (sample->leaf_module == MCX_NONE)
        return 0;
    struct module *leaf = import->modules[sample->leaf_module];
    bool has_entry = sample->entry_module != MCX_NONE;
    struct module *entry = has_entry ? import->modules[sample->entry_module] : leaf;
    uint64_t entry_address = has_entry ? sample->entry_address : sample->leaf_address;
    if (module_open(entry) && is_in_plt(&entry->binary.elf, entry_address))
        return 0;
    functions[0] = called_function(import, sample, entry, entry_address);
    if (module_open(leaf) && is_in_plt(&leaf->binary.elf, sample->leaf_address))
        return 1;

    uint64_t start;
    const char *name = module_symbol(leaf, sample->leaf_address, &start);
    if (!name || (leaf == entry && start <= entry_address && entry_address <= sample->leaf_address))
        return 1;
    functions[1] = unprofiled(import->model, leaf, name);
    return functions[1] == functions[0] ? 1 : 2;
}

static void import_sample(const struct import *import, const struct mcx_sample_row *sample,
                          size_t path, uint64_t cost)
{
    struct model *model = import->model;
    size_t frame =
        import_frame(import, model->paths.rows[path].function, sample->module, sample->address);
    path = import_inlined_paths(model, path, frame);

    size_t callees[2];
    size_t count = unprofiled_functions(import, sample, callees);
    for (size_t i = 0; i < count; i++)
        path = model_path(model, model->paths.rows[path].thread, path, callees[i]);
    model->paths.rows[path].self += cost;
    model->paths.rows[path].split += cost;
    model->paths.rows[path].sampled += sample->weight;
    if (!sample->address)
        return;
    const char *module = import->modules[sample->module]->file;
    size_t spot =
        TABLE_ENSURE(model->spots, KEY(path, frame, (uintptr_t)module, sample->address), path,
                     frame, module, sample->address, count ? callees[0] : NO_ROW, 0);
    model->spots.rows[spot].cost += cost;
}

static bool is_brief(const struct mcx_profile *p, uint64_t path)
{
    return p->run.samples > 0 &&
           p->paths[path].self / BRIEF_PERIODS < p->run.total / p->run.samples;
}

// Most paths that are briefer than the time between samples have none, though together they may
// be most of the run. Those that were sampled stand for the rest: each function's samples in brief
// paths are lent out in turn.
static void lend_samples(const struct import *import, struct division *divisions)
{
    const struct mcx_profile *p = import->profile;
    SCOPED size_t *turn = xcalloc(p->function_count, sizeof *turn); // a sample's index plus 1, or 0
    SCOPED size_t *next = xcalloc(p->sample_count + 1, sizeof *next); // a ring for each function
    for (size_t i = 1; i <= p->sample_count; i++) {
        if (!is_brief(p, p->samples[i - 1].path))
            continue;
        size_t *last = &turn[p->paths[p->samples[i - 1].path].function];
        next[i] = *last ? next[*last] : i;
        next[*last] = i;
        *last = i;
    }
    for (size_t i = 0; i < p->path_count; i++) {
        size_t *lender = &turn[p->paths[i].function];
        if (!*lender || divisions[i].all_weight > 0 || !p->paths[i].self || !is_brief(p, i))
            continue;
        *lender = next[*lender];
        divisions[i].cost = p->paths[i].self;
        import_sample(import, &p->samples[*lender - 1], import->paths[i], divisions[i].cost);
    }
}

void import_self_costs(const struct import *import)
{
    const struct mcx_profile *p = import->profile;
    size_t count = import->use_samples ? p->sample_count : 0;
    SCOPED struct division *divisions = xcalloc(p->path_count, sizeof *divisions);
    if (count > 0)
        start_divisions(p, divisions);
    for (size_t i = 0; i < count; i++) {
        const struct mcx_sample_row *sample = &p->samples[i];
        uint64_t cost = sample->weight ? next_part(&divisions[sample->path], sample->weight) : 0;
        if (cost > 0)
            import_sample(import, sample, import->paths[sample->path], cost);
    }
    if (count > 0 && p->run.metric != MCX_METRIC_WALL)
        lend_samples(import, divisions);
    for (size_t i = 0; i < p->path_count; i++) {
        struct path *path = &import->model->paths.rows[import->paths[i]];
        uint64_t rest = p->paths[i].self - divisions[i].cost;
        path->self += rest;
        path->split += p->paths[i].flags & MCX_PATH_SPLIT ? rest : 0;
    }
    for (size_t i = count; i < p->sample_count; i++)
        import->model->paths.rows[import->paths[p->samples[i].path]].sampled +=
            p->samples[i].weight;
}
