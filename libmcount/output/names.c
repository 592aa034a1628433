#include "libmcount/output/names.h"

#include "libmcount/base/pages.h"
#include "libmcount/code/symbol_table.h"

static void show_paths(const struct mcx_draft *draft, const struct mcx_carrying *carrying,
                       uint32_t first)
{
    for (size_t thread = 0; thread < draft->profile.thread_count; thread++) {
        const struct mcx_tally *tally = &draft->tallies[thread];
        for (uint32_t i = 1; i < tally->snapshot.paths; i++) {
            if (!(tally->shares.traits[i] & MCX_TRAIT_WANTED))
                continue;
            const struct mcx_path *path = mcx_snapshot_path(&tally->snapshot, i);
            const uint32_t function = mcx_draft_function(draft, path) - first;
            const uint32_t caller =
                (path->parent ? mcx_draft_function(draft, path->parent) : MCX_NO_ROW) - first;
            if (function < carrying->count)
                mcx_carriers_see_path(carrying, function,
                                      caller < carrying->count ? &carrying->carriers[caller]
                                                               : NULL);
        }
    }
}

bool mcx_name_functions(struct mcx_draft *draft, struct mcx_origin *origin)
{
    const uint32_t first = origin->first_function;
    struct mcx_function_row *functions = draft->profile.functions + first;
    struct mcx_carrying carrying = {.functions = functions,
                                    .count = origin->end_function - first,
                                    .carriers = draft->carriers + first};
    if (!MCX_NEW_FULL_ARRAY(&draft->arena, carrying.namings, carrying.count) ||
        !MCX_NEW_ARRAY(&draft->arena, carrying.buckets, carrying.count))
        return false;

    struct mcx_symbol_table table;
    const bool found = mcx_symbol_table_open(origin->module, &table);
    mcx_carriers_find(&carrying, found ? &table.symbols : NULL, table.full);
    draft->carriers_follow_paths |= carrying.needs_paths;
    if (carrying.needs_paths)
        show_paths(draft, &carrying, first);
    for (size_t i = 0; i < carrying.count; i++) {
        if (i + MCX_AHEAD < carrying.count)
            __builtin_prefetch(carrying.namings[i + MCX_AHEAD].name);
        if (carrying.namings[i].name) {
            functions[i].name = mcx_draft_string(draft, carrying.namings[i].name);
            functions[i].address = carrying.namings[i].address;
        }
    }
    mcx_symbol_table_close(&table);
    mcx_pages_discard(carrying.namings, carrying.count * sizeof *carrying.namings);
    if (!origin->extra.outside)
        origin->extra.outside = carrying.lowest_symbol;
    return true;
}
