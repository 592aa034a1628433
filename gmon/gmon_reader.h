// Reads a gmon.out, ours or glibc's: 32 or 64 bit, either byte order. Not for the runtime.
#ifndef MCX_GMON_GMON_READER_H
#define MCX_GMON_GMON_READER_H

#include "gmon/cursor.h"
#include "gmon/error.h"

struct mcx_gmon_histogram {
    uint64_t low, high; // link-time; low < high
    uint64_t ticks;     // the sum of its bins
    struct mcx_cursor bins;
    uint32_t bin_count; // never 0
    uint32_t rate;      // ticks per unit; never 0
    char unit[16];
};

// A bin covers low up to high. Bins narrower than a byte may have low == high.
struct mcx_gmon_bin {
    uint64_t low, high, ticks;
};

struct mcx_gmon_arc {
    uint64_t from, to, calls;
};

// Records are in the file's order, and are not merged: ranges and arcs may repeat.
struct mcx_gmon {
    unsigned word; // the size of an address
    bool big_endian;
    uint64_t run_id; // 0 unless our runtime wrote the header
    uint64_t ticks, calls;
    size_t parts; // more than 1 if several runs were concatenated
    struct mcx_gmon_histogram *histograms;
    struct mcx_gmon_arc *arcs;
    size_t histogram_count, arc_count;
};

// The file does not state its address size: `word` (4, 8, or 0 if unknown) is tried first.
// The result points into `bytes`. A failure leaves nothing to free.
bool mcx_gmon_read(struct mcx_gmon *gmon, const void *bytes, size_t size, unsigned word,
                   struct mcx_error *error);
void mcx_gmon_free(struct mcx_gmon *gmon);

struct mcx_gmon_bin mcx_gmon_bin_at(const struct mcx_gmon_histogram *histogram, uint32_t index);

#endif
