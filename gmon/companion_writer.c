#include "gmon/companion_writer.h"

static void start_section(struct mcx_sink *sink, enum mcx_section tag, size_t size, size_t count)
{
    mcx_sink_uint(sink, tag, 4, false);
    mcx_sink_uint(sink, size, 4, false);
    mcx_sink_uint(sink, count, 8, false);
}

static void write_section(struct mcx_sink *sink, enum mcx_section tag, const void *rows,
                          size_t size, size_t count)
{
    start_section(sink, tag, size, count);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        mcx_sink_bytes(sink, rows, size * count);
    else
        for (size_t i = 0; i < size * count / sizeof(uint64_t); i++)
            mcx_sink_uint(sink, ((const uint64_t *)rows)[i], 8, false);
}

#define SECTION(tag, rows, count)                                                                  \
    write_section(sink, tag, profile->rows, sizeof *profile->rows, profile->count)

void mcx_companion_write(struct mcx_sink *sink, const struct mcx_profile *profile)
{
    mcx_sink_bytes(sink, MCX_COMPANION_MAGIC, sizeof MCX_COMPANION_MAGIC - 1);
    mcx_sink_uint(sink, MCX_COMPANION_VERSION, 4, false);
    mcx_sink_uint(sink, 0, 4, false);

    write_section(sink, MCX_SECTION_RUN, &profile->run, sizeof profile->run, 1);
    start_section(sink, MCX_SECTION_STRINGS, 1, profile->string_bytes);
    mcx_sink_bytes(sink, profile->strings, profile->string_bytes);
    SECTION(MCX_SECTION_MODULES, modules, module_count);
    SECTION(MCX_SECTION_FUNCTIONS, functions, function_count);
    SECTION(MCX_SECTION_ARCS, arcs, arc_count);
    SECTION(MCX_SECTION_THREADS, threads, thread_count);
    SECTION(MCX_SECTION_PATHS, paths, path_count);
    SECTION(MCX_SECTION_SAMPLES, samples, sample_count);
    SECTION(MCX_SECTION_REGIONS, regions, region_count);
    SECTION(MCX_SECTION_LOSSES, losses, loss_count);
    SECTION(MCX_SECTION_WAITS, waits, wait_count);
    SECTION(MCX_SECTION_SPREADS, spreads, spread_count);
    SECTION(MCX_SECTION_SLOW_CALLS, slow_calls, slow_call_count);
    SECTION(MCX_SECTION_REGION_RUNS, region_runs, region_run_count);
    SECTION(MCX_SECTION_PARALLELS, parallels, parallel_count);
    start_section(sink, MCX_SECTION_END, 0, 0);
}
