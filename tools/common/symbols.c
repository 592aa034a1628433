#include "tools/common/symbols.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "gmon/gprof_symbols.h"
#include "gmon/text.h"
#include "tools/common/table.h"

// This is a symbol with what is needed only while the table is built.
struct candidate {
    struct symbol symbol;
    uint64_t room; // up to the end of its section
    unsigned rank; // among aliases, the lowest gives the name
};

static bool consider(struct candidate *candidate, const struct mcx_elf *elf,
                     const struct mcx_elf_symbol *raw, bool drops)
{
    // Untyped symbols are assembly routines, unless local: then they are labels or mapping marks.
    bool local = raw->binding == STB_LOCAL;
    bool typed = raw->type == STT_FUNC || raw->type == STT_GNU_IFUNC;
    if (!*raw->name || !(typed || (raw->type == STT_NOTYPE && !local)))
        return false;
    struct mcx_elf_section section;
    if (!mcx_elf_section_at(elf, raw->section, &section) || !(section.flags & SHF_EXECINSTR) ||
        raw->address - section.address >= section.size)
        return false;

    unsigned underscores = raw->name[0] != '_' ? 0 : 1U + (raw->name[1] == '_');
    candidate->symbol =
        (struct symbol){raw->name, raw->address, raw->size, local, drops, NULL, 0, NULL};
    candidate->room = section.size - (raw->address - section.address);
    candidate->rank = 16U * drops + 8U * !typed + 4U * local + underscores;
    return true;
}

// Variants name one function, as do f and f.localalias, or C++'s several forms of a constructor.
static bool is_variant(const char *name, const char *other)
{
    size_t same = 0;
    while (name[same] && name[same] == other[same])
        same++;
    if (strchr(".@", name[same]) && strchr(".@", other[same]))
        return true;
    return strncmp(name, "_Z", 2) == 0 && same > 2 && strchr("CDI", name[same - 1]) &&
           mcx_is_digit(name[same]) && mcx_is_digit(other[same]) &&
           strcmp(name + same + 1, other + same + 1) == 0;
}

static void keep_best(struct symbols *symbols, const struct candidate *sorted, size_t count)
{
    symbols->items = xcalloc(count, sizeof *symbols->items);
    symbols->names = xcalloc(count, sizeof *symbols->names);
    for (size_t i = 0, next; i < count; i = next) {
        struct symbol best = sorted[i].symbol;
        best.aliases = &symbols->names[i];
        for (next = i + 1; next < count && sorted[next].symbol.address == best.address; next++) {
            const struct symbol *other = &sorted[next].symbol;
            if (other->size > best.size)
                best.size = other->size;
            // A symbol with no size only marks a place, such as a section's start.
            if (other->size && !is_variant(best.name, other->name))
                symbols->names[i + best.alias_count++] = other->name;
        }
        if (best.size == 0) {
            uint64_t gap = next < count ? sorted[next].symbol.address - best.address : UINT64_MAX;
            best.size = gap < sorted[i].room ? gap : sorted[i].room;
        }
        symbols->items[symbols->count++] = best;
    }
}

void symbols_read(struct symbols *symbols, const struct mcx_elf *elf)
{
    struct mcx_elf_symbols table;
    *symbols = (struct symbols){.stripped = !mcx_elf_symbols(elf, SHT_SYMTAB, &table)};
    if (symbols->stripped && !mcx_elf_symbols(elf, SHT_DYNSYM, &table))
        return;

    SCOPED_TABLE(struct candidate) candidates = {0};
    struct mcx_gprof_memory memory = {0};
    const char *unit = NULL;
    for (struct mcx_elf_symbol raw; mcx_elf_next_symbol(&table, &raw);) {
        struct candidate it;
        if (strcmp(raw.name, "etext") == 0)
            symbols->text_end = raw.address;
        if (raw.type == STT_FILE)
            unit = *raw.name ? raw.name : NULL;
        if (!consider(&it, elf, &raw, !mcx_gprof_rank(&table, &raw, &memory)))
            continue;
        it.symbol.unit = raw.binding == STB_LOCAL ? unit : NULL;
        table_append(&candidates.any, &it, sizeof it);
    }
    // A dynamic table's order means nothing, so there the shorter name wins: sin, and not sinf64.
    TABLE_SORT(candidates, row, row->symbol.address, row->rank,
               symbols->stripped ? strlen(row->symbol.name) : 0);
    keep_best(symbols, candidates.rows, candidates.count);
}

void symbols_free(struct symbols *symbols)
{
    free(symbols->items);
    free(symbols->names);
    *symbols = (struct symbols){0};
}

const struct symbol *symbols_find(const struct symbols *symbols, uint64_t address)
{
    size_t low = 0;
    size_t high = symbols->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (symbols->items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const struct symbol *symbol = low ? &symbols->items[low - 1] : NULL;
    return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}
