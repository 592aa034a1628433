#include "libmcount/code/symbol_table.h"

#include <linux/mman.h>
#include <sys/auxv.h>

#include "libmcount/base/detour.h"
#include "libmcount/base/pages.h"

static bool find_table(const struct mcx_elf *elf, struct mcx_symbol_table *table)
{
    table->full = mcx_elf_symbols(elf, SHT_SYMTAB, &table->symbols);
    return table->full || mcx_elf_symbols(elf, SHT_DYNSYM, &table->symbols);
}

static bool has_failed(long result)
{
    return (unsigned long)result > -4096UL;
}

// The loader's mapping of the file's first page is a way to the file that needs no path: since
// Linux 5.13 it can be duplicated, and the duplicate stretched as far as the section table, which
// linkers put last. The original is then read afresh from the file, so it must be unchanged.
static bool open_through_memory(const struct mcx_module *module, struct mcx_mapping *mapping,
                                struct mcx_elf *elf)
{
    enum { KEEP_ORIGINAL = 4 }; // MREMAP_DONTUNMAP, which older headers lack
    const uintptr_t start = module->contents.range.start;
    const size_t page = getauxval(AT_PAGESZ);
    ElfW(Ehdr) header;
    if (!module->headers_apart || !mcx_sys_peek(&header, start, sizeof header))
        return false;
    const size_t size = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
    const long twin = MCX_SYS(mremap, start, page, page, MREMAP_MAYMOVE | KEEP_ORIGINAL, 0);
    if (has_failed(twin))
        return false;
    const long whole = MCX_SYS(mremap, twin, page, size, MREMAP_MAYMOVE, 0);
    *mapping = has_failed(whole) ? (struct mcx_mapping){(void *)twin, page}
                                 : (struct mcx_mapping){(void *)whole, size};
    char last;
    return !has_failed(whole) && mcx_sys_peek(&last, (uintptr_t)whole + size - 1, 1) &&
           !mcx_elf_open(elf, mapping->bytes, size);
}

static bool open_file(const struct mcx_module *module, bool loaded, struct mcx_symbol_table *table)
{
    struct mcx_elf elf;
    return (mcx_module_open(module, &table->mapping, &elf) ||
            (loaded && open_through_memory(module, &table->mapping, &elf))) &&
           find_table(&elf, table);
}

static bool move_to(uint8_t **room, struct mcx_cursor *cursor)
{
    const size_t size = mcx_cursor_left(cursor);
    const bool copied = mcx_sys_peek(*room, (uintptr_t)cursor->at, size);
    *cursor = mcx_cursor_over(*room, size, cursor->big_endian);
    *room += size;
    return copied;
}

static void copy_table(void *argument)
{
    struct mcx_module *library = argument;
    struct mcx_symbol_table table = {.full = false};
    struct mcx_elf_symbols *symbols = &table.symbols;
    const bool found = open_file(library, true, &table);
    const size_t size = sizeof table + mcx_cursor_left(&symbols->table) +
                        mcx_cursor_left(&symbols->names) + mcx_cursor_left(&symbols->sections);
    struct mcx_symbol_table *copy = found ? mcx_pages_map(size) : NULL;
    if (copy) {
        uint8_t *room = (uint8_t *)(copy + 1);
        const bool whole = move_to(&room, &symbols->table) && move_to(&room, &symbols->names) &&
                           move_to(&room, &symbols->sections);
        copy->symbols = *symbols;
        copy->full = table.full;
        if (!whole || !MCX_SWAP_IF(library->symbol_table, NULL, copy))
            mcx_pages_unmap(copy, size);
    }
    mcx_symbol_table_close(&table);
}

void mcx_symbol_table_keep(struct mcx_module *library, const struct mcx_module *others)
{
    for (; others && !MCX_LOAD(library->symbol_table); others = others->older)
        if (mcx_module_is_same_build(library, others))
            MCX_SWAP_IF(library->symbol_table, NULL, MCX_LOAD(others->symbol_table));
    if (!MCX_LOAD(library->symbol_table))
        mcx_call_with_room(copy_table, library);
}

bool mcx_symbol_table_open(const struct mcx_module *module, struct mcx_symbol_table *table)
{
    const struct mcx_symbol_table *kept = MCX_LOAD(module->symbol_table);
    *table = kept ? *kept : (struct mcx_symbol_table){.full = false};
    return kept || open_file(module, module->contents.permanent, table);
}

void mcx_symbol_table_close(struct mcx_symbol_table *table)
{
    mcx_sys_unmap_file(&table->mapping);
}
