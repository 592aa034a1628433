// Adds what is known of how long calls took: latency histograms, slow calls and runs of regions.
// Needs the rows of paths, regions and functions.
#ifndef MCX_DURATIONS_H
#define MCX_DURATIONS_H

#include "libmcount/output/draft.h"

// False if memory ran out.
bool mcx_add_durations(struct mcx_draft *draft);

#endif
