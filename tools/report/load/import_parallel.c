// Imports a profile's OpenMP regions.
#include "gmon/text.h"
#include "tools/report/load/import.h"

uint64_t import_region_function(const struct mcx_profile *profile,
                                const struct mcx_parallel_row *row)
{
    for (size_t i = 0; i < profile->function_count; i++)
        if (profile->functions[i].address == row->address &&
            profile->functions[i].module == row->module)
            return i;
    return MCX_NONE;
}

// A region that lies directly in another has the same holder.
static size_t holder_of(const struct import *import, const struct mcx_parallel_row *row)
{
    const struct model *model = import->model;
    if (row->path == MCX_NONE)
        return NO_ROW;
    const struct mcx_path_row *path = &import->profile->paths[row->path];
    size_t caller = import->functions[path->function];
    if (path->parent != MCX_NONE &&
        mcx_after(model->functions.rows[caller].symbol, CLANG_REGION_BODY))
        caller = import->functions[import->profile->paths[path->parent].function];
    size_t frame = import_frame(import, caller, row->module, row->call_address);
    size_t holder = model->frames.rows[frame].function;
    for (size_t i = 0; row->level > 0 && i < model->parallel_regions.count; i++)
        if (model->parallel_regions.rows[i].function == holder)
            return model->parallel_regions.rows[i].holder;
    return holder;
}

static size_t region_of(const struct import *import, const struct mcx_parallel_row *row)
{
    const struct module *module = import->modules[row->module];
    struct key key = KEY((uintptr_t)module->file, row->address);
    size_t index = table_find(&import->model->parallel_regions.any, key);
    if (index != NO_ROW)
        return index;
    uint64_t function = import_region_function(import->profile, row);
    size_t holder = holder_of(import, row);
    const struct source_frame *frames;
    size_t count = places_get(&module->places, row->address, &frames);
    return TABLE_ENSURE(import->model->parallel_regions, key,
                        .function = function == MCX_NONE ? NO_ROW : import->functions[function],
                        .holder = holder, .module = module->file, .address = row->address,
                        .file = count ? frames[count - 1].file : NULL,
                        .line = count ? frames[count - 1].line : 0);
}

void import_parallels(const struct import *import)
{
    struct model *model = import->model;
    EACH_IN (row, import->profile->parallels, import->profile->parallel_count) {
        size_t region = region_of(import, row);
        size_t path = row->path == MCX_NONE ? NO_ROW : import->paths[row->path];
        bool nested = row->level > 0;
        size_t seat =
            TABLE_ENSURE(model->seats, KEY(2 * region + nested, path, row->team, row->member),
                         region, path, nested, row->team, row->member, {0});
        add_seat_times(&model->seats.rows[seat].times,
                       &(struct seat_times){row->runs, row->work_ns, row->barrier_ns, row->lock_ns,
                                            row->longest_ns});
    }
}
