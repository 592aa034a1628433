// Names functions from their module's symbols, and settles the fate of those that gprof would drop.
#ifndef MCX_NAMES_H
#define MCX_NAMES_H

#include "libmcount/output/snapshot.h"

// For the rows from `first` up to `end`, which are one module's. False if memory ran out.
bool mcx_name_functions(struct mcx_snapshot *snapshot, size_t first, size_t end);

#endif
