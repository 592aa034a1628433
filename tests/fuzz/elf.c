#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct mcx_gmon_histogram histogram = {
        0x1100, 0x1200, 257, mcx_cursor_over("\1\1", 2, false), 1, 100, "seconds"};
    struct mcx_gmon_arc arc = {0x1100, 0x1140, 1};
    struct input input = {.has_program = true, .companion_state = COMPANION_ABSENT};
    struct binary *program = &input.program;
    if (mcx_elf_open(&program->elf, bytes, size))
        return 0;
    mcx_elf_build_id(&program->elf, program->build_id);
    assert(strlen(program->build_id) % 2 == 0);
    symbols_read(&program->symbols, &program->elf);
    for (size_t i = 0; i < program->symbols.count; i++) {
        const struct symbol *symbol = &program->symbols.items[i];
        assert(strlen(symbol->name) < size);
        assert(symbols_find(&program->symbols, symbol->address) == symbol);
    }
    input.gmon = (struct mcx_gmon){.word = 8,
                                   .ticks = 257,
                                   .calls = 1,
                                   .parts = 1,
                                   .histograms = &histogram,
                                   .arcs = &arc,
                                   .histogram_count = 1,
                                   .arc_count = 1};
    check_everything(&input);
    symbols_free(&program->symbols);
    return 0;
}
