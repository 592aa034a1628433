// Works out one thread's self costs and call counts from its records. Needs the output lock.
#ifndef MCX_TALLY_H
#define MCX_TALLY_H

#include "libmcount/output/split.h"

struct mcx_tally {
    struct mcx_snapshot snapshot;
    struct mcx_call_list calls;
    struct mcx_shares shares; // in nanoseconds or events
    uint64_t *path_calls;     // by path
    uint64_t *path_waits;     // by path, in nanoseconds: 0 without MCX_TRAIT_WAITED
    uint64_t samples;
    uint64_t stretched_ns;
};

// The tally has its snapshot. False if memory ran out.
bool mcx_tally_take(struct mcx_tally *tally, struct mcx_arena *arena);

#endif
