// Gives the rows for one thread: its own, its paths' numbers, its samples and its regions.
#ifndef MCX_ROWS_H
#define MCX_ROWS_H

#include "libmcount/output/draft.h"

// Once the draft has its tallies: settles which paths get a row, and which row. All of these return
// false if memory ran out.
bool mcx_number_paths(struct mcx_draft *draft);

// Once the functions have their rows. `ended` says that the program is over, so open regions will
// stay so.
bool mcx_add_threads(struct mcx_draft *draft, bool ended);
bool mcx_add_paths(struct mcx_draft *draft);

#endif
