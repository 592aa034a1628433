// Works out where one thread waited. Needs the output lock.
#ifndef MCX_WAIT_ROWS_H
#define MCX_WAIT_ROWS_H

#include "libmcount/output/draft.h"

// Fills in the tally's `path_waits` and traits. False if memory ran out.
bool mcx_tally_waits(struct mcx_tally *tally, struct mcx_arena *arena);

// Once paths have their rows: adds those for waits in a known call, of which there are at most one
// more than the snapshot's.
void mcx_add_wait_rows(struct mcx_draft *draft, size_t thread);

#endif
