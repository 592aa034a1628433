// Copies the threads' records into the model's rows. Needs the recording lock.
#ifndef MCX_ROWS_H
#define MCX_ROWS_H

#include "libmcount/output/snapshot.h"
#include "libmcount/output/tally.h"

// Each thread's functions and arcs get rows of their own, to be merged. False if memory ran out.
bool mcx_add_rows(struct mcx_snapshot *snapshot, struct mcx_tally *tallies, size_t count,
                  bool ended);

#endif
