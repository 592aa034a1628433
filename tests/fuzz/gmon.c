#include "tests/fuzz/fuzz.h"

static void add_up(const struct mcx_gmon_histogram *histogram)
{
    uint64_t ticks = 0;
    uint64_t edge = histogram->low;
    for (uint32_t i = 0; i < histogram->bin_count; i++) {
        struct mcx_gmon_bin bin = mcx_gmon_bin_at(histogram, i);
        assert(bin.low == edge && bin.high >= edge);
        edge = bin.high;
        ticks += bin.ticks;
    }
    assert(edge == histogram->high && ticks == histogram->ticks);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    for (unsigned word = 0; word <= 8; word += 4) {
        struct input input = {.companion_state = COMPANION_ABSENT};
        struct mcx_error error;
        if (!mcx_gmon_read(&input.gmon, bytes, size, word, &error))
            continue;
        for (size_t i = 0; i < input.gmon.histogram_count; i++)
            add_up(&input.gmon.histograms[i]);
        check_everything(&input);
        mcx_gmon_free(&input.gmon);
    }
    return 0;
}
