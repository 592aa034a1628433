#include "libmcount/output/names.h"

#include "libmcount/base/pages.h"
#include "libmcount/code/symbol_table.h"

static void show_paths(const struct mcx_draft *draft, const struct mcx_hosting *hosting,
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
            if (function < hosting->count)
                mcx_hosts_see_path(hosting, function,
                                   caller < hosting->count ? &hosting->hosts[caller] : NULL);
        }
    }
}

bool mcx_name_functions(struct mcx_draft *draft, struct mcx_origin *origin)
{
    const uint32_t first = origin->first_function;
    struct mcx_function_row *functions = draft->profile.functions + first;
    struct mcx_hosting hosting = {.functions = functions,
                                  .count = origin->end_function - first,
                                  .hosts = draft->hosts + first};
    if (!MCX_NEW_FULL_ARRAY(&draft->arena, hosting.namings, hosting.count) ||
        !MCX_NEW_ARRAY(&draft->arena, hosting.buckets, hosting.count))
        return false;

    struct mcx_symbol_table table;
    const bool found = mcx_symbol_table_open(origin->module, &table);
    mcx_hosts_find(&hosting, found ? &table.symbols : NULL, table.full);
    draft->hosts_follow_paths |= hosting.needs_paths;
    if (hosting.needs_paths)
        show_paths(draft, &hosting, first);
    for (size_t i = 0; i < hosting.count; i++) {
        if (i + MCX_AHEAD < hosting.count)
            __builtin_prefetch(hosting.namings[i + MCX_AHEAD].name);
        if (hosting.namings[i].name) {
            functions[i].name = mcx_draft_string(draft, hosting.namings[i].name);
            functions[i].address = hosting.namings[i].address;
        }
    }
    mcx_symbol_table_close(&table);
    mcx_pages_discard(hosting.namings, hosting.count * sizeof *hosting.namings);
    if (!origin->extra.outside)
        origin->extra.outside = hosting.lowest_symbol;
    return true;
}
