// The cursor, and ELF files of each class and byte order, down to the sorted symbol table.
#include "tests/unit/support.h"

#include <elf.h>

#include "tools/common/symbols.h"

enum { TEXT = 1, SYMTAB, STRTAB, NOTE, SECTIONS };

static const char strings[] = "\0main\0__alias\0step.isra.0\0bare\0puts\0label";
enum { MAIN = 1, ALIAS = 6, CLONE = 14, BARE = 26, IMPORT = 31, LABEL = 36 };

struct builder {
    struct memory_file file;
    unsigned word;
    bool big_endian;
};

static void put(struct builder *b, uint64_t value, unsigned size)
{
    mcx_sink_uint(&b->file.sink, value, size, b->big_endian);
}

static void put_section(struct builder *b, unsigned type, uint64_t offset, uint64_t size)
{
    put(b, type == SHT_PROGBITS ? LABEL : 0, 4);
    put(b, type, 4);
    put(b, type == SHT_PROGBITS ? SHF_EXECINSTR : 0, b->word);
    put(b, 0x1000, b->word);
    put(b, offset, b->word);
    put(b, size, b->word);
    put(b, STRTAB, 4);
    put(b, 0, 4);
    put(b, 0, b->word);
    put(b, 0, b->word);
}

static void put_symbol(struct builder *b, unsigned name, unsigned binding, unsigned type,
                       uint64_t address, uint64_t size)
{
    put(b, name, 4);
    if (b->word == 4) {
        put(b, address, 4);
        put(b, size, 4);
    }
    put(b, ELF64_ST_INFO(binding, type), 1);
    put(b, 0, 1);
    put(b, address ? TEXT : SHN_UNDEF, 2);
    if (b->word == 8) {
        put(b, address, 8);
        put(b, size, 8);
    }
}

static void put_header(struct builder *b, uint64_t size)
{
    uint8_t ident[EI_NIDENT] = ELFMAG;
    ident[EI_CLASS] = b->word == 8 ? ELFCLASS64 : ELFCLASS32;
    ident[EI_DATA] = b->big_endian ? ELFDATA2MSB : ELFDATA2LSB;
    mcx_sink_bytes(&b->file.sink, ident, sizeof ident);
    put(b, ET_EXEC, 2);
    put(b, EM_PPC, 2);
    put(b, EV_CURRENT, 4);
    put(b, 0x1010, b->word);
    put(b, 0, b->word);
    put(b, size, b->word);
    put(b, 0, 8);
    put(b, 0, 4);
    put(b, SECTIONS, 2);
    put(b, STRTAB, 2);
}

static void build(struct builder *b)
{
    bool wide = b->word == 8;
    uint64_t header = wide ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr);
    uint64_t table = header + SECTIONS * (wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr));
    uint64_t table_size = 6 * (wide ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym));
    memory_file_start(&b->file);
    put_header(b, header);
    put_section(b, SHT_NULL, 0, 0);
    put_section(b, SHT_PROGBITS, 0, 0x100);
    put_section(b, SHT_SYMTAB, table, table_size);
    put_section(b, SHT_STRTAB, table + table_size, sizeof strings);
    put_section(b, SHT_NOTE, table + table_size + sizeof strings, 20);
    put_symbol(b, BARE, STB_GLOBAL, STT_NOTYPE, 0x1080, 0);
    put_symbol(b, ALIAS, STB_GLOBAL, STT_FUNC, 0x1010, 0x10);
    put_symbol(b, MAIN, STB_GLOBAL, STT_FUNC, 0x1010, 0x10);
    put_symbol(b, LABEL, STB_LOCAL, STT_NOTYPE, 0x1018, 0);
    put_symbol(b, CLONE, STB_LOCAL, STT_FUNC, 0x1040, 8);
    put_symbol(b, IMPORT, STB_GLOBAL, STT_FUNC, 0, 0);
    mcx_sink_bytes(&b->file.sink, strings, sizeof strings);
    put(b, 4, 4);
    put(b, 3, 4);
    put(b, NT_GNU_BUILD_ID, 4);
    mcx_sink_bytes(&b->file.sink, "GNU\0\xab\x01\xff", 8);
    mcx_sink_flush(&b->file.sink);
}

static const char *name_at(const struct symbols *symbols, uint64_t address)
{
    const struct symbol *symbol = symbols_find(symbols, address);
    return symbol ? symbol->name : "";
}

static void assert_symbols(const struct mcx_elf *elf)
{
    struct symbols symbols;
    symbols_read(&symbols, elf);
    assert_int_equal(symbols.count, 3);
    assert_string_equal(name_at(&symbols, 0x100f), "");
    assert_string_equal(name_at(&symbols, 0x1010), "main");
    assert_string_equal(name_at(&symbols, 0x101f), "main");
    assert_string_equal(name_at(&symbols, 0x1020), "");
    assert_string_equal(name_at(&symbols, 0x1047), "step.isra.0");
    assert_string_equal(name_at(&symbols, 0x10ff), "bare");
    assert_string_equal(name_at(&symbols, 0x1100), "");
    assert_true(!symbols.items[0].gprof_drops && symbols.items[1].gprof_drops);
    symbols_free(&symbols);
}

TEST(each_class_and_byte_order_is_read)
{
    for (unsigned kind = 0; kind < 4; kind++) {
        struct builder b = {.word = kind & 1 ? 4 : 8, .big_endian = kind & 2};
        build(&b);
        struct mcx_elf elf;
        struct mcx_elf_section section;
        char id[MCX_BUILD_ID_SIZE];
        assert_null(mcx_elf_open(&elf, b.file.bytes, b.file.size));
        assert_int_equal(elf.machine, EM_PPC);
        assert_int_equal(elf.entry, 0x1010);
        assert_true(mcx_elf_section_named(&elf, "label", &section));
        assert_int_equal(section.size, 0x100);
        assert_true(mcx_elf_build_id(&elf, id));
        assert_string_equal(id, "ab01ff");
        assert_symbols(&elf);
        free(b.file.bytes);
    }
}

TEST(a_cut_file_is_refused_or_lacks_what_was_cut)
{
    struct builder b = {.word = 8};
    build(&b);
    for (size_t size = EI_NIDENT; size < b.file.size; size++) {
        struct mcx_elf elf;
        char id[MCX_BUILD_ID_SIZE];
        const char *fault = mcx_elf_open(&elf, b.file.bytes, size);
        if (size < sizeof(Elf64_Ehdr) + SECTIONS * sizeof(Elf64_Shdr))
            assert_contains(fault ? fault : "", "truncated");
        else
            assert_false(fault || mcx_elf_build_id(&elf, id));
    }
    free(b.file.bytes);
}

TEST(a_cursor_reads_numbers)
{
    static const uint8_t bytes[] = {0x01, 0x02, 0xfe, 0xff, 0xac, 0x02, 0x7e, 'a', 0};
    struct mcx_cursor in = mcx_cursor_over(bytes, sizeof bytes, false);
    struct mcx_cursor big = mcx_cursor_over(bytes, sizeof bytes, true);
    assert_int_equal(mcx_cursor_uint(&big, 2), 0x0102);
    assert_int_equal(mcx_cursor_uint(&in, 2), 0x0201);
    assert_true(mcx_cursor_int(&in, 2) == -2);
    assert_int_equal(mcx_cursor_uleb(&in), 300);
    assert_true(mcx_cursor_sleb(&in) == -2);
    assert_string_equal(mcx_cursor_string(&in), "a");
    assert_false(in.failed);
}

TEST(a_cursor_never_leaves_its_bytes)
{
    uint8_t bytes[12];
    memset(bytes, 0xff, sizeof bytes);
    const struct mcx_cursor whole = mcx_cursor_over(bytes, sizeof bytes, false);
    assert_false(mcx_cursor_slice(&whole, 12, 0).failed);
    assert_true(mcx_cursor_slice(&whole, 12, 1).failed);
    assert_true(mcx_cursor_slice(&whole, 2, UINT64_MAX).failed);
    assert_true(mcx_cursor_slice(&whole, UINT64_C(1) << 32, 1).failed);
    struct mcx_cursor in = whole;
    assert_string_equal(mcx_cursor_string(&in), "");
    assert_true(in.failed);
    in = whole;
    assert_int_equal(mcx_cursor_uleb(&in), 0);
    assert_int_equal(mcx_cursor_uint(&in, 1), 0);
    assert_true(in.failed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_class_and_byte_order_is_read),
        cmocka_unit_test(a_cut_file_is_refused_or_lacks_what_was_cut),
        cmocka_unit_test(a_cursor_reads_numbers),
        cmocka_unit_test(a_cursor_never_leaves_its_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
