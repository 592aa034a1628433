#include "tools/report/load/linkage.h"

#include <dlfcn.h>
#include <elf.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <string.h>

// Version 1, then the encodings of a 4-byte pointer, a 4-byte count, and 4-byte offsets.
static const uint8_t usual_unwind_index[] = {1, 0x1b, 0x03, 0x3b};

static const char *symbol_name_at(struct mcx_elf_symbols symbols, uint64_t index)
{
    struct mcx_elf_symbol symbol;
    mcx_cursor_take(&symbols.table,
                    index * (symbols.word == 8 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym)));
    return mcx_elf_next_symbol(&symbols, &symbol) ? symbol.name : "";
}

static void read_imports(struct linkage *linkage, const struct mcx_elf *elf,
                         const struct mcx_elf_symbols *symbols)
{
    struct mcx_elf_section section;
    for (size_t i = 0; mcx_elf_section_at(elf, i, &section); i++) {
        if ((section.type != SHT_RELA && section.type != SHT_REL) || !(section.flags & SHF_ALLOC))
            continue;
        struct mcx_cursor *relocations = &section.contents;
        while (mcx_cursor_left(relocations) > 0 && !relocations->failed) {
            uint64_t slot = mcx_cursor_uint(relocations, elf->word);
            uint64_t index = mcx_cursor_uint(relocations, elf->word) >> (elf->word == 8 ? 32 : 8);
            mcx_cursor_take(relocations, section.type == SHT_RELA ? elf->word : 0);
            const char *name = index ? symbol_name_at(*symbols, index) : "";
            if (*name)
                TABLE_ENSURE(linkage->imports, KEY(slot), intern(name));
        }
    }
}

// The tool's own copy of the library, if it is the very same file. Loading runs a library's code,
// so only glibc's are ever tried, by their own names.
static void *own_copy(const struct binary *binary, uintptr_t *base)
{
    const char *name = file_base_name(binary->path);
    if (strcmp(name, LIBC_SO) != 0 && strcmp(name, LIBM_SO) != 0)
        return NULL;
    void *library = dlopen(name, RTLD_LAZY);
    struct link_map *map;
    struct binary copy;
    struct mcx_error ignored;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, &map) != 0 ||
        !binary_open(&copy, map->l_name, &ignored))
        return NULL;
    bool same = *copy.build_id && strcmp(copy.build_id, binary->build_id) == 0;
    binary_close(&copy);
    *base = map->l_addr;
    return same ? library : NULL;
}

// The ranking prefers memcmp to bcmp, and sin to sinf64 and __sin.
static void add_variant(struct linkage *linkage, const struct mcx_elf_symbol *symbol,
                        uint64_t address)
{
    size_t demerits = 2 * strspn(symbol->name, "_") + (symbol->binding == STB_WEAK);
    struct variant variant = {intern(symbol->name), demerits << 16 | strlen(symbol->name)};
    size_t row = TABLE_ENSURE(linkage->variants, KEY(address), .rank = SIZE_MAX);
    if (variant.rank < linkage->variants.rows[row].rank)
        linkage->variants.rows[row] = variant;
}

void linkage_read(struct linkage *linkage, const struct binary *binary)
{
    struct mcx_elf_symbols symbols;
    *linkage = (struct linkage){0};
    if (!mcx_elf_symbols(&binary->elf, SHT_DYNSYM, &symbols))
        return;
    read_imports(linkage, &binary->elf, &symbols);

    uintptr_t base = 0;
    void *library = own_copy(binary, &base);
    for (struct mcx_elf_symbol symbol; mcx_elf_next_symbol(&symbols, &symbol);) {
        if (symbol.section == SHN_UNDEF)
            continue;
        const char *name = intern(symbol.name);
        TABLE_ENSURE(linkage->exports, KEY((uintptr_t)name), name);
        void *chosen = library && symbol.type == STT_GNU_IFUNC ? dlsym(library, name) : NULL;
        if (chosen)
            add_variant(linkage, &symbol, (uintptr_t)chosen - base);
    }
}

const char *linkage_import(const struct linkage *linkage, uint64_t slot)
{
    size_t row = table_find(&linkage->imports.any, KEY(slot));
    return row == NO_ROW ? NULL : linkage->imports.rows[row];
}

const char *linkage_variant(const struct linkage *linkage, uint64_t address)
{
    size_t row = table_find(&linkage->variants.any, KEY(address));
    return row == NO_ROW ? NULL : linkage->variants.rows[row].name;
}

bool linkage_exports(const struct linkage *linkage, const char *name)
{
    return table_find(&linkage->exports.any, KEY((uintptr_t)name)) != NO_ROW;
}

uint64_t function_start(const struct mcx_elf *elf, uint64_t address)
{
    struct mcx_elf_section index;
    if (!mcx_elf_section_named(elf, ".eh_frame_hdr", &index))
        return 0;
    const uint8_t *header = mcx_cursor_take(&index.contents, sizeof usual_unwind_index + 4);
    if (!header || memcmp(header, usual_unwind_index, sizeof usual_unwind_index) != 0)
        return 0;

    uint64_t start = 0;
    for (uint64_t low = 0, high = mcx_cursor_uint(&index.contents, 4); low < high;) {
        uint64_t middle = low + (high - low) / 2;
        struct mcx_cursor entry = mcx_cursor_slice(&index.contents, middle * 8, 8);
        uint64_t candidate = index.address + (uint64_t)mcx_cursor_int(&entry, 4);
        if (!entry.failed && candidate <= address) {
            start = candidate;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return start;
}
