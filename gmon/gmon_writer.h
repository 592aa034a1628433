// Writes the records of a gmon.out, in a form that any two files merge in. Usable anywhere.
#ifndef MCX_GMON_GMON_WRITER_H
#define MCX_GMON_GMON_WRITER_H

#include "gmon/profile.h"
#include "gmon/sink.h"

struct mcx_gmon_writer {
    struct mcx_sink *sink;
    const struct mcx_metric_info *metric;
    unsigned word; // the size of an address
    bool big_endian;
};

void mcx_gmon_write_header(const struct mcx_gmon_writer *writer, uint64_t run_id);

// Gives `ticks` to the 2-byte bin that holds `address`: at least one record, more as needed.
// gprof's bins wrap at 2^32, so any excess goes to the next of the `bins` that the function owns.
void mcx_gmon_write_bin(const struct mcx_gmon_writer *writer, uint64_t address, uint64_t ticks,
                        uint64_t bins);

// At least one record, more as needed.
void mcx_gmon_write_arc(const struct mcx_gmon_writer *writer, uint64_t from, uint64_t to,
                        uint64_t calls);

#endif
