#include "gmon/gmon_reader.h"

#include <stdlib.h>
#include <string.h>

#include "gmon/profile.h"

enum { TAG_HISTOGRAM, TAG_ARC, TAG_BASIC_BLOCKS };
enum { HEADER_SIZE = 20, UNIT_SIZE = 15, BIN_SIZE = 2 };

static bool starts_with(struct mcx_cursor cursor, const char *magic)
{
    const uint8_t *bytes = mcx_cursor_take(&cursor, strlen(magic));
    return bytes && memcmp(bytes, magic, strlen(magic)) == 0;
}

static bool read_header(struct mcx_gmon *gmon, struct mcx_cursor *in, struct mcx_error *error)
{
    if (starts_with(*in, MCX_COMPANION_MAGIC))
        return mcx_fail(error, "a companion file, not a gmon.out (name the file without %s)",
                        MCX_COMPANION_SUFFIX);
    if (starts_with(*in, "\177ELF"))
        return mcx_fail(error, "an ELF file, not a gmon.out (the program comes first)");
    if (!starts_with(*in, "gmon"))
        return mcx_fail(error, "not a gmon.out: it does not start with \"gmon\"");
    if (mcx_cursor_left(in) < HEADER_SIZE)
        return mcx_fail(error, "truncated gmon.out: the header is cut short");

    mcx_cursor_take(in, 4);
    uint64_t version = mcx_cursor_uint(in, 4);
    if (version != 1 && version != 1U << 24)
        return mcx_fail(error, "not a gmon.out of version 1, the only one known");
    bool ours = starts_with(*in, MCX_GMON_MARK);
    mcx_cursor_take(in, 4);
    uint64_t id = mcx_cursor_uint(in, 8);
    gmon->run_id = ours ? id : 0;
    gmon->big_endian = in->big_endian = version != 1;
    return true;
}

// Returns NULL or what is wrong. The caller notices a truncated record from the cursor.
static const char *read_histogram(struct mcx_gmon *gmon, struct mcx_cursor *in)
{
    struct mcx_gmon_histogram histogram = {0};
    histogram.low = mcx_cursor_uint(in, gmon->word);
    histogram.high = mcx_cursor_uint(in, gmon->word);
    histogram.bin_count = (uint32_t)mcx_cursor_uint(in, 4);
    histogram.rate = (uint32_t)mcx_cursor_uint(in, 4);
    for (size_t i = 0; i < UNIT_SIZE; i++)
        histogram.unit[i] = (char)mcx_cursor_uint(in, 1);
    mcx_cursor_take(in, 1); // the unit's abbreviation
    if (histogram.low >= histogram.high || histogram.bin_count == 0)
        return "a histogram that covers nothing";
    if (histogram.rate == 0)
        return "a histogram whose rate is 0";

    uint64_t size = (uint64_t)histogram.bin_count * BIN_SIZE;
    histogram.bins = mcx_cursor_slice(in, 0, size);
    mcx_cursor_take(in, size);
    if (gmon->histograms) {
        for (struct mcx_cursor bins = histogram.bins; mcx_cursor_left(&bins) > 0;)
            histogram.ticks += mcx_cursor_uint(&bins, BIN_SIZE);
        gmon->histograms[gmon->histogram_count] = histogram;
    }
    gmon->histogram_count++;
    gmon->ticks += histogram.ticks;
    return NULL;
}

static const char *read_arc(struct mcx_gmon *gmon, struct mcx_cursor *in)
{
    struct mcx_gmon_arc arc;
    arc.from = mcx_cursor_uint(in, gmon->word);
    arc.to = mcx_cursor_uint(in, gmon->word);
    arc.calls = mcx_cursor_uint(in, 4);
    if (gmon->arcs)
        gmon->arcs[gmon->arc_count] = arc;
    gmon->arc_count++;
    return __builtin_add_overflow(gmon->calls, arc.calls, &gmon->calls) ? "too many calls" : NULL;
}

static const char *read_record(struct mcx_gmon *gmon, struct mcx_cursor *in, uint64_t *tag)
{
    if (starts_with(*in, "gmon"))
        return "a second header (to join files, drop the first 20 bytes of all but the first)";
    uint64_t previous = *tag;
    *tag = mcx_cursor_uint(in, 1);
    switch (*tag) {
    case TAG_HISTOGRAM:
        // Every writer puts a run's histograms before its arcs.
        gmon->parts += previous != TAG_HISTOGRAM && gmon->histogram_count > 0;
        return read_histogram(gmon, in);
    case TAG_ARC:
        return read_arc(gmon, in);
    case TAG_BASIC_BLOCKS:
        mcx_cursor_take(in, mcx_cursor_uint(in, 4) * 2 * gmon->word);
        return NULL;
    default:
        return "a record of an unknown kind";
    }
}

// Counts the records, and stores them too once there is room. Leaves `in` at the first bad one.
static bool read_records(struct mcx_gmon *gmon, struct mcx_cursor *in, struct mcx_error *error)
{
    const uint8_t *first = in->at;
    uint64_t tag = TAG_HISTOGRAM;
    gmon->histogram_count = gmon->arc_count = 0;
    gmon->ticks = gmon->calls = 0;
    gmon->parts = 1;
    while (mcx_cursor_left(in) > 0) {
        struct mcx_cursor rest = *in;
        size_t offset = HEADER_SIZE + (size_t)(in->at - first);
        const char *fault = read_record(gmon, &rest, &tag);
        if (rest.failed)
            return mcx_fail(error, "truncated gmon.out: the record at byte %zu is cut short",
                            offset);
        if (fault)
            return mcx_fail(error, "damaged gmon.out: byte %zu starts %s", offset, fault);
        *in = rest;
    }
    return true;
}

// Read with the wrong address size, the first histogram's unit falls on other fields.
static bool unit_is_text(struct mcx_cursor in, unsigned word)
{
    if (mcx_cursor_uint(&in, 1) != TAG_HISTOGRAM)
        return false;
    mcx_cursor_take(&in, 2 * word + 8);
    for (int i = 0; i < 4; i++) {
        uint64_t byte = mcx_cursor_uint(&in, 1);
        if (byte < ' ' || byte > '~')
            return false;
    }
    return true;
}

// Settles the address size, and counts the records.
static bool survey(struct mcx_gmon *gmon, struct mcx_cursor in, unsigned hint,
                   struct mcx_error *error)
{
    bool narrow = unit_is_text(in, 4);
    bool wide = unit_is_text(in, 8);
    bool certain = narrow != wide;
    gmon->word = (certain ? narrow : hint == 4) ? 4 : 8;
    struct mcx_cursor attempt = in;
    if (read_records(gmon, &attempt, error))
        return true;
    if (certain || hint)
        return false;
    struct mcx_error second;
    gmon->word = 4;
    return read_records(gmon, &in, &second);
}

bool mcx_gmon_read(struct mcx_gmon *gmon, const void *bytes, size_t size, unsigned word,
                   struct mcx_error *error)
{
    struct mcx_cursor in = mcx_cursor_over(bytes, size, false);
    *gmon = (struct mcx_gmon){0};
    if (read_header(gmon, &in, error) && survey(gmon, in, word, error)) {
        gmon->histograms = calloc(gmon->histogram_count + 1, sizeof *gmon->histograms);
        gmon->arcs = calloc(gmon->arc_count + 1, sizeof *gmon->arcs);
        if (!gmon->histograms || !gmon->arcs)
            mcx_fail(error, "out of memory");
        else if (read_records(gmon, &in, error))
            return true;
    }
    mcx_gmon_free(gmon);
    return false;
}

void mcx_gmon_free(struct mcx_gmon *gmon)
{
    free(gmon->histograms);
    free(gmon->arcs);
    *gmon = (struct mcx_gmon){0};
}

static uint64_t bin_start(const struct mcx_gmon_histogram *histogram, uint64_t index)
{
    uint64_t span = histogram->high - histogram->low;
    uint64_t count = histogram->bin_count;
    return histogram->low + span / count * index + span % count * index / count;
}

struct mcx_gmon_bin mcx_gmon_bin_at(const struct mcx_gmon_histogram *histogram, uint32_t index)
{
    struct mcx_cursor bin =
        mcx_cursor_slice(&histogram->bins, (uint64_t)index * BIN_SIZE, BIN_SIZE);
    return (struct mcx_gmon_bin){bin_start(histogram, index),
                                 bin_start(histogram, (uint64_t)index + 1),
                                 mcx_cursor_uint(&bin, BIN_SIZE)};
}
