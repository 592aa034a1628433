#include "tools/check/linkage.h"

#include <elf.h>

#include "gmon/profile.h"
#include "gmon/text.h"

// Imports are listed with their version, as in mcount@GLIBC_2.2.5.
static bool is_named(const struct mcx_elf_symbol *symbol, const char *name)
{
    const char *rest = mcx_after(symbol->name, name);
    return rest && (*rest == '\0' || *rest == '@');
}

static void note_symbol(struct linkage *linkage, const struct mcx_elf_symbol *symbol)
{
    linkage->pg_hooks |= is_named(symbol, "mcount") || is_named(symbol, "_mcount") ||
                         is_named(symbol, "__fentry__") || is_named(symbol, "__gnu_mcount_nc");
    linkage->instrument_hooks |= is_named(symbol, "__cyg_profile_func_enter");
    linkage->pg_start_up |= is_named(symbol, "__monstartup");
    if (is_named(symbol, MCX_OVERHEAD_SYMBOL))
        linkage->overhead = symbol->address;
}

static bool note_table(struct linkage *linkage, const struct mcx_elf *elf, uint32_t type)
{
    struct mcx_elf_symbols table;
    if (!mcx_elf_symbols(elf, type, &table))
        return false;
    size_t count = 0;
    for (struct mcx_elf_symbol symbol; mcx_elf_next_symbol(&table, &symbol); count++)
        note_symbol(linkage, &symbol);
    return count > 1; // every table starts with an empty entry
}

static bool needs_runtime(const struct mcx_elf *elf)
{
    struct mcx_elf_section dynamic;
    struct mcx_elf_section strings;
    if (!mcx_elf_section_named(elf, ".dynamic", &dynamic) ||
        !mcx_elf_section_at(elf, dynamic.link, &strings))
        return false;
    while (mcx_cursor_left(&dynamic.contents) > 0) {
        uint64_t tag = mcx_cursor_uint(&dynamic.contents, elf->word);
        struct mcx_cursor name = strings.contents;
        mcx_cursor_take(&name, mcx_cursor_uint(&dynamic.contents, elf->word));
        if (tag == DT_NEEDED && mcx_after(mcx_cursor_string(&name), "libmcountx.so"))
            return true;
    }
    return false;
}

struct linkage linkage_of(const struct binary *program)
{
    struct linkage linkage = {0};
    bool has_full_table = note_table(&linkage, &program->elf, SHT_SYMTAB);
    linkage.opaque = !note_table(&linkage, &program->elf, SHT_DYNSYM) && !has_full_table;
    linkage.mcountx = linkage.overhead || needs_runtime(&program->elf);
    return linkage;
}
