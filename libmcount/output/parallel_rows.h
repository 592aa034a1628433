// The part of a draft that is particular to parallel programs. Needs the output lock.
#ifndef MCX_PARALLEL_ROWS_H
#define MCX_PARALLEL_ROWS_H

#include "libmcount/output/draft.h"

// Before the paths are numbered. No hook tells a worker that the barrier which ends a region has
// opened, so all its waiting is idle time until this gives the barriers their part.
void mcx_settle_seats(struct mcx_tally *tally);

// After the functions. Also names those that are made up. False if memory ran out.
bool mcx_add_parallels(struct mcx_draft *draft);

// Gives the functions that are made up their names and carriers.
void mcx_name_made_up(struct mcx_draft *draft);

#endif
