// Makes one row of each function and arc that several threads have recorded, and names them.
#ifndef MCX_MERGE_H
#define MCX_MERGE_H

#include "libmcount/output/snapshot.h"

// False if memory ran out.
bool mcx_merge_and_name(struct mcx_snapshot *snapshot);

#endif
