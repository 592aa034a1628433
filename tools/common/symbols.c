#include "tools/common/symbols.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "gmon/gprof_symbols.h"
#include "gmon/text.h"
#include "tools/common/alloc.h"

// A symbol, with what is needed only while the table is built.
struct candidate {
    struct symbol symbol;
    uint64_t room; // up to the end of its section
    unsigned rank; // among aliases, the lowest gives the name
    size_t length; // next, in a dynamic table, whose order means nothing: sin rather than sinf64
    size_t order;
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

static int by_address_and_rank(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    if (a->symbol.address != b->symbol.address)
        return a->symbol.address < b->symbol.address ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

// As are f and f.localalias, or the several constructors or destructors that C++ makes from one.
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
            // One with no size only marks a place, such as a section's start.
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

    struct candidate *candidates = NULL;
    size_t count = 0;
    size_t capacity = 0;
    struct mcx_gprof_memory memory = {0};
    const char *unit = NULL;
    for (struct mcx_elf_symbol raw; mcx_elf_next_symbol(&table, &raw);) {
        candidates = xgrow(candidates, count, &capacity, sizeof *candidates);
        candidates[count].length = symbols->stripped ? strlen(raw.name) : 0;
        candidates[count].order = count;
        if (strcmp(raw.name, "etext") == 0)
            symbols->text_end = raw.address;
        if (raw.type == STT_FILE)
            unit = *raw.name ? raw.name : NULL;
        if (consider(&candidates[count], elf, &raw, !mcx_gprof_rank(&table, &raw, &memory)))
            candidates[count++].symbol.unit = raw.binding == STB_LOCAL ? unit : NULL;
    }
    if (count)
        qsort(candidates, count, sizeof *candidates, by_address_and_rank);
    keep_best(symbols, candidates, count);
    free(candidates);
}

void symbols_free(struct symbols *symbols)
{
    free(symbols->items);
    free(symbols->names);
    *symbols = (struct symbols){0};
}

const struct symbol *symbols_before(const struct symbols *symbols, uint64_t address)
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
    return low ? &symbols->items[low - 1] : NULL;
}

const struct symbol *symbols_find(const struct symbols *symbols, uint64_t address)
{
    const struct symbol *symbol = symbols_before(symbols, address);
    return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}
