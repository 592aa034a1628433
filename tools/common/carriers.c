#include "tools/common/gprof_file.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/table.h"

// `places` has each function's index in `hosting`, plus one.
static void show_paths(const struct mcx_hosting *hosting, const struct mcx_profile *profile,
                       const size_t *places)
{
    EACH_IN (path, profile->paths, profile->path_count) {
        size_t caller =
            path->parent == MCX_NONE ? 0 : places[profile->paths[path->parent].function];
        if (places[path->function])
            mcx_hosts_see_path(hosting, places[path->function] - 1,
                               caller ? &hosting->hosts[caller - 1] : NULL);
    }
}

static uint64_t waiting_row(struct mcx_elf_symbols table)
{
    for (struct mcx_elf_symbol symbol; mcx_elf_next_symbol(&table, &symbol);)
        if (strcmp(symbol.name, MCX_WAITING_SYMBOL) == 0)
            return symbol.address;
    return 0;
}

struct mcx_host *hosts_of(const struct mcx_profile *profile, size_t module,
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

    struct mcx_hosting hosting = {.functions = sorted,
                                  .count = count,
                                  .hosts = xcalloc(count, sizeof *hosting.hosts),
                                  .namings = xcalloc(count, sizeof *hosting.namings),
                                  .buckets = xcalloc(count, sizeof *hosting.buckets)};
    struct mcx_elf_symbols table;
    bool full = elf && mcx_elf_symbols(elf, SHT_SYMTAB, &table);
    bool any = full || (elf && mcx_elf_symbols(elf, SHT_DYNSYM, &table));
    mcx_hosts_find(&hosting, any ? &table : NULL, full);
    if (hosting.needs_paths)
        show_paths(&hosting, profile, places);

    struct mcx_host *hosts = xcalloc(profile->function_count + 1, sizeof *hosts);
    for (size_t i = 0; i < count; i++) {
        hosts[own.rows[i]] = hosting.hosts[i];
        if (sorted[i].flags & MCX_FUNCTION_MADE_UP)
            hosts[own.rows[i]] = (struct mcx_host){
                any && sorted[i].flags & MCX_FUNCTION_WAITING ? waiting_row(table) : 0, 0,
                MCX_KIN_PIECE};
    }
    free(hosting.buckets);
    free(hosting.namings);
    free(hosting.hosts);
    return hosts;
}
