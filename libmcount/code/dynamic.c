#include "libmcount/code/dynamic.h"

#include "gmon/text.h"
#include "libmcount/base/common.h"

enum { VERSION_HIDDEN = 0x8000, OLDEST_VERSION = VER_NDX_GLOBAL + 1 };

struct tables {
    const ElfW(Sym) * symbols;
    const ElfW(Half) * versions;
    const char *version_definitions;
    const char *names;
    uintptr_t bias;
};

struct search {
    const char *name;
    const char *version;
    const ElfW(Sym) * found;
};

static uintptr_t value_of(const ElfW(Dyn) * dynamic, long tag)
{
    for (; dynamic && dynamic->d_tag != DT_NULL; dynamic++)
        if (dynamic->d_tag == tag)
            return dynamic->d_un.d_val;
    return 0;
}

static const void *table_at(const ElfW(Dyn) * dynamic, uintptr_t bias, long tag)
{
    uintptr_t address = value_of(dynamic, tag);
    // The loader relocates these in place, unless they are read-only, as the vDSO's are.
    return (const void *)(address + (address && address < bias ? bias : 0));
}

static struct tables tables_of(const ElfW(Dyn) * dynamic, uintptr_t bias)
{
    return (struct tables){table_at(dynamic, bias, DT_SYMTAB), table_at(dynamic, bias, DT_VERSYM),
                           table_at(dynamic, bias, DT_VERDEF), table_at(dynamic, bias, DT_STRTAB),
                           bias};
}

static const char *defined_version(const struct tables *tables, unsigned number)
{
    for (const char *at = tables->version_definitions; at;) {
        const ElfW(Verdef) *version = (const void *)at;
        if (version->vd_ndx == number)
            return tables->names + ((const ElfW(Verdaux) *)(at + version->vd_aux))->vda_name;
        at = version->vd_next ? at + version->vd_next : NULL;
    }
    return "";
}

// Returns whether the symbol ends the search. As in the loader, a definition with no version suits
// any import, and an import with none gets the oldest version, or else the default.
static bool consider(const struct tables *tables, uint32_t index, struct search *search)
{
    const ElfW(Sym) *symbol = &tables->symbols[index];
    if (symbol->st_shndx == SHN_UNDEF || !mcx_same(tables->names + symbol->st_name, search->name))
        return false;
    const unsigned mark = tables->versions ? tables->versions[index] : VER_NDX_GLOBAL;
    const unsigned number = mark % VERSION_HIDDEN;
    const bool is_default = mark == number;
    bool suits = is_default;
    if (search->version && search->version[0])
        suits =
            mark <= VER_NDX_GLOBAL || mcx_same(defined_version(tables, number), search->version);
    else if (search->version)
        suits = number <= OLDEST_VERSION;
    if (suits || (is_default && !search->version[0]))
        search->found = symbol;
    return suits;
}

static void search_gnu_hash(const struct tables *tables, const uint32_t *header,
                            struct search *search)
{
    const uint32_t bucket_count = header[0];
    const uint32_t first_hashed = header[1];
    const uint32_t *buckets = (const uint32_t *)((const uintptr_t *)(header + 4) + header[2]);
    const uint32_t *chains = buckets + bucket_count;
    uint32_t hash = 5381;
    for (const char *letter = search->name; *letter; letter++)
        hash = hash * 33 + (uint8_t)*letter;

    uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0;
    while (index && !consider(tables, index, search) && !(chains[index - first_hashed] & 1))
        index++;
}

static const ElfW(Sym) * find(const ElfW(Dyn) * dynamic, uintptr_t bias, struct search search)
{
    const struct tables tables = tables_of(dynamic, bias);
    const uint32_t *gnu_hash = table_at(dynamic, bias, DT_GNU_HASH);
    const uint32_t *hash = gnu_hash ? NULL : table_at(dynamic, bias, DT_HASH);
    if (!tables.symbols || !tables.names)
        return NULL;
    if (gnu_hash)
        search_gnu_hash(&tables, gnu_hash, &search);
    for (uint32_t index = 0; hash && index < hash[1] && !consider(&tables, index, &search);)
        index++;
    return search.found;
}

uintptr_t mcx_dynamic_function(const void *dynamic, uintptr_t bias, const char *name)
{
    const uintptr_t address = mcx_dynamic_binding(dynamic, bias, name, MCX_DEFAULT_VERSION);
    return address == MCX_CHOSEN_BY_CODE ? 0 : address;
}

uintptr_t mcx_dynamic_binding(const ElfW(Dyn) * dynamic, uintptr_t bias, const char *name,
                              const char *version)
{
    const ElfW(Sym) *symbol = find(dynamic, bias, (struct search){name, version, NULL});
    if (!symbol)
        return 0;
    return ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC ? MCX_CHOSEN_BY_CODE
                                                           : bias + symbol->st_value;
}

const char *mcx_dynamic_version(const ElfW(Dyn) * dynamic, uintptr_t bias, size_t symbol)
{
    const struct tables tables = tables_of(dynamic, bias);
    for (const char *at = tables.versions ? table_at(dynamic, bias, DT_VERNEED) : NULL; at;) {
        const ElfW(Verneed) *file = (const void *)at;
        const ElfW(Vernaux) *version = (const void *)(at + file->vn_aux);
        for (unsigned i = 0; i < file->vn_cnt; i++) {
            if (version->vna_other % VERSION_HIDDEN == tables.versions[symbol] % VERSION_HIDDEN)
                return tables.names + version->vna_name;
            version = (const void *)((const char *)version + version->vna_next);
        }
        at = file->vn_next ? at + file->vn_next : NULL;
    }
    return "";
}

bool mcx_dynamic_needs(const ElfW(Dyn) * dynamic, uintptr_t bias, const char *file)
{
    const char *names = table_at(dynamic, bias, DT_STRTAB);
    for (; names && dynamic->d_tag != DT_NULL; dynamic++)
        if (dynamic->d_tag == DT_NEEDED &&
            mcx_same(mcx_base_name(names + dynamic->d_un.d_val), mcx_base_name(file)))
            return true;
    return false;
}

void mcx_dynamic_imports(const ElfW(Dyn) * dynamic, uintptr_t bias, mcx_import_visitor *visit,
                         void *argument)
{
    // The relocations that need no symbol come first, and are counted.
    static const struct {
        long start, size, plain_count;
    } lists[] = {{DT_JMPREL, DT_PLTRELSZ, DT_NULL},
                 {DT_RELA, DT_RELASZ, DT_RELACOUNT},
                 {DT_REL, DT_RELSZ, DT_RELCOUNT}};
    const struct tables tables = tables_of(dynamic, bias);
    // Even under -fno-plt, the start files have a few entries there.
    const bool uses_plt = value_of(dynamic, DT_PLTRELSZ) > 3 * sizeof(ElfW(Rela));
    const enum mcx_use other_use = uses_plt ? MCX_FOR_ADDRESS : MCX_FOR_ANY;
    for (size_t i = 0; tables.symbols && tables.names && i < MCX_COUNT_OF(lists); i++) {
        const bool plt = lists[i].start == DT_JMPREL;
        const char *list = table_at(dynamic, bias, lists[i].start);
        const size_t size = value_of(dynamic, lists[i].size);
        const long kind = plt ? (long)value_of(dynamic, DT_PLTREL) : lists[i].start;
        const size_t step = kind == DT_RELA ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
        for (size_t at = step * value_of(dynamic, lists[i].plain_count); list && at + step <= size;
             at += step) {
            const ElfW(Rel) *relocation = (const void *)(list + at);
            const size_t symbol = relocation->r_info >> (sizeof relocation->r_info == 8 ? 32 : 8);
            const uintptr_t word = bias + relocation->r_offset;
            if (symbol && tables.symbols[symbol].st_shndx == SHN_UNDEF && word % sizeof word == 0)
                visit(argument,
                      &(struct mcx_import){tables.names + tables.symbols[symbol].st_name, symbol,
                                           (uintptr_t *)word, plt ? MCX_FOR_PLT : other_use});
        }
    }
}
