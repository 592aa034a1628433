#include "tools/common/gprof_file.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/table.h"

// `places` has each function's index in `carrying`, plus one.
static void show_paths(const struct mcx_carrying *carrying, const struct mcx_profile *profile,
                       const size_t *places)
{
    EACH_IN (path, profile->paths, profile->path_count) {
        size_t caller =
            path->parent == MCX_NONE ? 0 : places[profile->paths[path->parent].function];
        if (places[path->function])
            mcx_carriers_see_path(carrying, places[path->function] - 1,
                                  caller ? &carrying->carriers[caller - 1] : NULL);
    }
}

static uint64_t waiting_row(struct mcx_elf_symbols table)
{
    for (struct mcx_elf_symbol symbol; mcx_elf_next_symbol(&table, &symbol);)
        if (strcmp(symbol.name, MCX_WAITING_SYMBOL) == 0)
            return symbol.address;
    return 0;
}

struct mcx_carrier *carriers_of(const struct mcx_profile *profile, size_t module,
                                const struct mcx_elf *elf)
{
    SCOPED_TABLE(size_t) own = {0};
    for (size_t i = 0; i < profile->function_count; i++)
        if (profile->functions[i].module == module)
            TABLE_APPEND(own, i);
    TABLE_SORT(own, row, profile->functions[*row].address);
    const size_t count = own.count;
    SCOPED size_t *places = xcalloc(profile->function_count, sizeof *places);
    SCOPED struct mcx_function_row *sorted = xcalloc(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = profile->functions[own.rows[i]];
        places[own.rows[i]] = i + 1;
    }

    struct mcx_carrying carrying = {.functions = sorted,
                                    .count = count,
                                    .carriers = xcalloc(count, sizeof *carrying.carriers),
                                    .namings = xcalloc(count, sizeof *carrying.namings),
                                    .buckets = xcalloc(count, sizeof *carrying.buckets)};
    struct mcx_elf_symbols table;
    bool full = elf && mcx_elf_symbols(elf, SHT_SYMTAB, &table);
    bool any = full || (elf && mcx_elf_symbols(elf, SHT_DYNSYM, &table));
    mcx_carriers_find(&carrying, any ? &table : NULL, full);
    if (carrying.needs_paths)
        show_paths(&carrying, profile, places);

    struct mcx_carrier *carriers = xcalloc(profile->function_count + 1, sizeof *carriers);
    for (size_t i = 0; i < count; i++) {
        carriers[own.rows[i]] = carrying.carriers[i];
        if (sorted[i].flags & MCX_FUNCTION_MADE_UP)
            carriers[own.rows[i]] = (struct mcx_carrier){
                any && sorted[i].flags & MCX_FUNCTION_WAITING ? waiting_row(table) : 0, 0,
                MCX_KIN_PIECE};
    }
    free(carrying.buckets);
    free(carrying.namings);
    free(carrying.carriers);
    return carriers;
}
