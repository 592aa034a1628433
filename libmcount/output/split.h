// Turns measured ticks into self times: takes the hooks' cost out, and divides each timed path's
// time among itself and the functions that were only counted under it. It moves time, and never
// adds any. Needs the recording lock.
#ifndef MCX_SPLIT_H
#define MCX_SPLIT_H

#include "libmcount/output/tally.h"

// Sets the shares' `self` and `split`, and the tally's totals, in ticks.
void mcx_split(struct mcx_tally *tally);

#endif
