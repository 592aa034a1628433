#include "gmon/companion_reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "gmon/cursor.h"
#include "gmon/validate.h"

// The record sizes that each section began with. Fields added since then read as 0 where they are
// absent.
static const struct {
    const char *name;
    unsigned least_size;
} layouts[MCX_SECTIONS] = {
    [MCX_SECTION_RUN] = {"run", 120},
    [MCX_SECTION_STRINGS] = {"strings", 1},
    [MCX_SECTION_MODULES] = {"modules", 24},
    [MCX_SECTION_FUNCTIONS] = {"functions", 40},
    [MCX_SECTION_ARCS] = {"arcs", 32},
    [MCX_SECTION_THREADS] = {"threads", 40},
    [MCX_SECTION_PATHS] = {"paths", 48},
    [MCX_SECTION_SAMPLES] = {"samples", 64},
    [MCX_SECTION_REGIONS] = {"regions", 64},
    [MCX_SECTION_LOSSES] = {"losses", 16},
    [MCX_SECTION_WAITS] = {"waits", 32},
    [MCX_SECTION_SPREADS] = {"spreads", 24},
    [MCX_SECTION_SLOW_CALLS] = {"slow_calls", 40},
    [MCX_SECTION_REGION_RUNS] = {"region_runs", 40},
    [MCX_SECTION_PARALLELS] = {"parallels", 104},
};

struct section {
    struct mcx_cursor records;
    uint64_t record_size; // 0 if the file lacks the section
    size_t count;
};

static bool read_header(struct mcx_cursor *in, struct mcx_error *error)
{
    const uint8_t *magic = mcx_cursor_take(in, sizeof MCX_COMPANION_MAGIC - 1);
    if (!magic || memcmp(magic, MCX_COMPANION_MAGIC, sizeof MCX_COMPANION_MAGIC - 1) != 0)
        return mcx_fail(error, "not a companion file: it does not start with \"mcountx\"");
    uint64_t version = mcx_cursor_uint(in, 4);
    mcx_cursor_take(in, 4);
    if (in->failed)
        return mcx_fail(error, "truncated companion file: the header is cut short");
    if (version == 0)
        return mcx_fail(error, "damaged companion file: there is no version 0");
    if (version > MCX_COMPANION_VERSION)
        return mcx_fail(error,
                        "companion file of version %" PRIu64
                        ", but this release reads up to version %d (upgrade mcountx)",
                        version, MCX_COMPANION_VERSION);
    return true;
}

static bool find_sections(struct mcx_cursor *in, struct section *sections, struct mcx_error *error)
{
    for (;;) {
        uint64_t tag = mcx_cursor_uint(in, 4);
        uint64_t record_size = mcx_cursor_uint(in, 4);
        uint64_t count = mcx_cursor_uint(in, 8);
        uint64_t size;
        if (in->failed)
            return mcx_fail(error, "truncated companion file: its end is missing");
        if (tag == MCX_SECTION_END)
            return mcx_cursor_left(in) == 0 ||
                   mcx_fail(error, "damaged companion file: more bytes follow its end");
        if (__builtin_mul_overflow(record_size, count, &size))
            size = UINT64_MAX;
        struct mcx_cursor records = mcx_cursor_slice(in, 0, size);
        mcx_cursor_take(in, size);
        if (in->failed)
            return mcx_fail(error, "truncated companion file: the %s section is cut short",
                            tag < MCX_SECTIONS ? layouts[tag].name : "last");
        if (tag >= MCX_SECTIONS)
            continue;
        if (sections[tag].record_size)
            return mcx_fail(error, "damaged companion file: two %s sections", layouts[tag].name);
        if (record_size < layouts[tag].least_size)
            return mcx_fail(error, "damaged companion file: the %s section's records are too short",
                            layouts[tag].name);
        sections[tag] = (struct section){records, record_size, (size_t)count};
    }
}

// `row` starts out as zeros.
static void read_row(const struct section *section, size_t index, uint64_t *row, size_t size)
{
    size_t stored = section->record_size < size ? (size_t)section->record_size / 8 * 8 : size;
    memcpy(row, section->records.at + index * section->record_size, stored);
    for (size_t i = 0; __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ && i < stored / 8; i++)
        row[i] = __builtin_bswap64(row[i]);
}

static void *read_rows(const struct section *section, size_t size, size_t *count)
{
    uint64_t *rows = calloc(section->count + 1, size);
    *count = section->count;
    for (size_t i = 0; rows && i < section->count; i++)
        read_row(section, i, rows + i * (size / 8), size);
    return rows;
}

static char *read_strings(const struct section *section, size_t *size)
{
    *size = mcx_cursor_left(&section->records);
    char *strings = malloc(*size + 1);
    if (strings && *size)
        memcpy(strings, section->records.at, *size);
    return strings;
}

static bool read_tables(struct mcx_profile *p, struct section *in)
{
    read_row(&in[MCX_SECTION_RUN], 0, (uint64_t *)&p->run, sizeof p->run);
    p->strings = read_strings(&in[MCX_SECTION_STRINGS], &p->string_bytes);
    p->modules = read_rows(&in[MCX_SECTION_MODULES], sizeof *p->modules, &p->module_count);
    p->functions = read_rows(&in[MCX_SECTION_FUNCTIONS], sizeof *p->functions, &p->function_count);
    p->arcs = read_rows(&in[MCX_SECTION_ARCS], sizeof *p->arcs, &p->arc_count);
    p->threads = read_rows(&in[MCX_SECTION_THREADS], sizeof *p->threads, &p->thread_count);
    p->paths = read_rows(&in[MCX_SECTION_PATHS], sizeof *p->paths, &p->path_count);
    p->samples = read_rows(&in[MCX_SECTION_SAMPLES], sizeof *p->samples, &p->sample_count);
    p->regions = read_rows(&in[MCX_SECTION_REGIONS], sizeof *p->regions, &p->region_count);
    p->losses = read_rows(&in[MCX_SECTION_LOSSES], sizeof *p->losses, &p->loss_count);
    p->waits = read_rows(&in[MCX_SECTION_WAITS], sizeof *p->waits, &p->wait_count);
    p->spreads = read_rows(&in[MCX_SECTION_SPREADS], sizeof *p->spreads, &p->spread_count);
    p->slow_calls =
        read_rows(&in[MCX_SECTION_SLOW_CALLS], sizeof *p->slow_calls, &p->slow_call_count);
    p->region_runs =
        read_rows(&in[MCX_SECTION_REGION_RUNS], sizeof *p->region_runs, &p->region_run_count);
    p->parallels = read_rows(&in[MCX_SECTION_PARALLELS], sizeof *p->parallels, &p->parallel_count);
    return p->strings && p->modules && p->functions && p->arcs && p->threads && p->paths &&
           p->samples && p->regions && p->losses && p->waits && p->spreads && p->slow_calls &&
           p->region_runs && p->parallels;
}

// Only the sections up to `last` are read.
static bool read_up_to(enum mcx_section last, struct mcx_profile *profile, const void *bytes,
                       size_t size, struct mcx_error *error)
{
    struct mcx_cursor in = mcx_cursor_over(bytes, size, false);
    struct section sections[MCX_SECTIONS] = {0};
    *profile = (struct mcx_profile){0};
    if (!read_header(&in, error) || !find_sections(&in, sections, error))
        return false;
    if (sections[MCX_SECTION_RUN].count != 1)
        return mcx_fail(error, "damaged companion file: it must describe exactly one run");
    for (size_t tag = last + 1; tag < MCX_SECTIONS; tag++)
        sections[tag].count = 0;

    if (!read_tables(profile, sections))
        mcx_fail(error, "out of memory");
    else if (profile->run.metric >= MCX_METRICS)
        mcx_fail(error, "companion file that measures something unknown to this release "
                        "(upgrade mcountx)");
    else if (!mcx_profile_validate(profile, error))
        mcx_fail(error, "damaged companion file: %s", error->message);
    else
        return true;
    mcx_profile_free(profile);
    return false;
}

bool mcx_companion_read(struct mcx_profile *profile, const void *bytes, size_t size,
                        struct mcx_error *error)
{
    return read_up_to(MCX_SECTIONS - 1, profile, bytes, size, error);
}

bool mcx_companion_read_head(struct mcx_profile *profile, const void *bytes, size_t size,
                             struct mcx_error *error)
{
    return read_up_to(MCX_SECTION_MODULES, profile, bytes, size, error);
}

void mcx_profile_free(struct mcx_profile *profile)
{
    free(profile->strings);
    free(profile->modules);
    free(profile->functions);
    free(profile->arcs);
    free(profile->threads);
    free(profile->paths);
    free(profile->samples);
    free(profile->regions);
    free(profile->losses);
    free(profile->waits);
    free(profile->spreads);
    free(profile->slow_calls);
    free(profile->region_runs);
    free(profile->parallels);
    *profile = (struct mcx_profile){0};
}
