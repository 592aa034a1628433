// Makes each module's gmon.out from a profile, for the runtime and the tools alike. Usable
// anywhere.
//
// Whatever gprof could not name in a module has its cost and its calls moved to the nearest caller
// that it can. The executable's file accounts for the whole process, and a library's leaves out the
// executable's work.
#ifndef MCX_GMON_GPROF_VIEW_H
#define MCX_GMON_GPROF_VIEW_H

#include "gmon/carriers.h"
#include "gmon/gmon_writer.h"

// Gives zeroed memory, which the caller of mcx_gprof_view_open frees, or NULL.
typedef void *mcx_allocator(void *pool, size_t count, size_t size);

// Lists are linked by index plus one.
struct mcx_gprof_view {
    const struct mcx_profile *profile;
    const struct mcx_carrier *carriers; // by function
    struct mcx_gprof_module *modules;
    struct mcx_gprof_function *functions;
    uint32_t *next_arcs, *next_paths, *next_samples;
    uint64_t outside; // the cost that the executable's file has no function for
};

// Works out all of the modules, in time that does not grow with their number. False if memory ran
// out.
bool mcx_gprof_view_open(struct mcx_gprof_view *view, const struct mcx_profile *profile,
                         const struct mcx_carrier *carriers, mcx_allocator *allocate, void *pool);

// A module's link-time addresses for gprof's two extra rows. Each is 0 if there is no symbol.
struct mcx_extra_rows {
    uint64_t overhead;
    uint64_t outside;
};

// The size of each of those symbols, where the module has both.
#define MCX_ANCHOR_ROW_SIZE 64

// The writer is new. The caller flushes its sink, which holds any error.
void mcx_gprof_view_write(const struct mcx_gprof_view *view, struct mcx_gmon_writer *writer,
                          size_t module, struct mcx_extra_rows rows);

#endif
