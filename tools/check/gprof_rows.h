// Works out the flat profile that stock gprof will print for a program and a gmon.out.
#ifndef MCX_CHECK_GPROF_ROWS_H
#define MCX_CHECK_GPROF_ROWS_H

#include "gmon/elf.h"
#include "gmon/gmon_reader.h"

// A row owns all the addresses up to the next row.
struct gprof_row {
    const char *name;
    uint64_t address;
    double ticks;
    unsigned rank; // among aliases, the highest gives the name
};

struct gprof_rows {
    struct gprof_row *items; // in order of address, for the caller to free
    size_t count;
};

struct gprof_rows gprof_rows_of(const struct mcx_elf *elf, const struct mcx_gmon *gmon);

// NULL if the address is below them all.
struct gprof_row *gprof_row_at(const struct gprof_rows *rows, uint64_t address);

#endif
