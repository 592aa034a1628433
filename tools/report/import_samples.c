// Spreads contexts' self costs over instructions, inlined functions and unprofiled callees.
#include <inttypes.h>
#include <stdlib.h>

#include "tools/common/alloc.h"
#include "tools/report/call_target.h"
#include "tools/report/import.h"

// How far the dividing of one context's cost has got.
struct division {
    uint64_t all_weight;
    uint64_t weight;
    uint64_t cost;
};

// Rounding the running sum, and not each part, keeps the parts adding up to the whole.
static uint64_t next_part(struct division *division, uint64_t whole, uint64_t weight)
{
    division->weight += weight;
    double share = (double)whole * ((double)division->weight / (double)division->all_weight);
    bool last = division->weight == division->all_weight || share >= (double)whole;
    uint64_t given = division->cost;
    division->cost = last ? whole : (uint64_t)share;
    return division->cost - given;
}

static size_t unprofiled(struct model *model, const struct module *module, const char *symbol)
{
    return model_function(model, FUNCTION_UNPROFILED, module->path, symbol, 0);
}

// The import names a function best: it is what the source says, and stripping leaves it. But the
// import may have passed the call on to another module, which then does not export that name.
static size_t called_function(const struct import *import, const struct mcx_sample *sample,
                              struct module *module, uint64_t address)
{
    const char *name = module_import_called(import->modules[sample->module], sample->address);
    if (name && (!module_open(module) || linkage_exports(&module->linkage, name)))
        return unprofiled(import->model, module, name);
    uint64_t start;
    name = module_symbol(module, address, &start);
    if (!name)
        name = intern_and_free(xformat("0x%" PRIx64, start ? start : address));
    return unprofiled(import->model, module, name);
}

// Finds the function that the sample's context called, and the one that was running if that is
// another. Unnamed helpers count as the function that was called.
static size_t unprofiled_functions(const struct import *import, const struct mcx_sample *sample,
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

static void import_sample(const struct import *import, const struct mcx_sample *sample,
                          uint64_t cost)
{
    struct model *model = import->model;
    size_t context = import->contexts[sample->context];
    size_t frame = import_frame(import, model->contexts.rows[context].function, sample->module,
                                sample->address);
    context = import_inlined_contexts(model, context, frame);

    size_t callees[2];
    size_t count = unprofiled_functions(import, sample, callees);
    for (size_t i = 0; i < count; i++)
        context = model_context(model, model->contexts.rows[context].thread, context, callees[i]);
    model->contexts.rows[context].self += cost;
    if (sample->address)
        TABLE_APPEND(model->spots, context, frame, import->modules[sample->module]->path,
                     sample->address, count ? callees[0] : NO_ROW, cost);
}

void import_self_costs(const struct import *import)
{
    const struct mcx_profile *p = import->profile;
    size_t count = import->use_samples ? p->sample_count : 0;
    struct division *divisions = xcalloc(p->context_count, sizeof *divisions);
    for (size_t i = 0; i < count; i++)
        divisions[p->samples[i].context].all_weight += p->samples[i].weight;
    for (size_t i = 0; i < count; i++) {
        const struct mcx_sample *sample = &p->samples[i];
        uint64_t whole = p->contexts[sample->context].self;
        uint64_t cost =
            sample->weight ? next_part(&divisions[sample->context], whole, sample->weight) : 0;
        if (cost > 0)
            import_sample(import, sample, cost);
    }
    for (size_t i = 0; i < p->context_count; i++)
        import->model->contexts.rows[import->contexts[i]].self +=
            p->contexts[i].self - divisions[i].cost;
    free(divisions);
}
