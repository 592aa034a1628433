// Gives the rows for one thread: its own, its paths' numbers, its samples and its regions.
#ifndef MCX_ROWS_H
#define MCX_ROWS_H

#include "libmcount/output/draft.h"

// Once the draft has its tallies. `ended` says that the program is over, so open regions will stay
// so. False if memory ran out.
bool mcx_add_threads(struct mcx_draft *draft, bool ended);

// Fills in the paths, once the functions have their rows. False if memory ran out.
bool mcx_add_paths(struct mcx_draft *draft);

#endif
