// Writes one module's gmon.out from a snapshot. Whatever gprof could not name in that module has
// its cost and its calls moved to the nearest caller that it can.
#ifndef MCX_GPROF_VIEW_H
#define MCX_GPROF_VIEW_H

#include "gmon/sink.h"
#include "libmcount/output/snapshot.h"

// False if memory ran out. The sink holds any other error.
bool mcx_gprof_view_write(struct mcx_sink *sink, struct mcx_snapshot *snapshot, size_t module);

#endif
