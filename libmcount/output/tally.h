// Works out one thread's self costs and call counts from its records. Needs the recording lock.
#ifndef MCX_TALLY_H
#define MCX_TALLY_H

#include "libmcount/clock.h"

// One path's.
struct mcx_share {
    const struct mcx_path *path; // NULL if it was still being made
    uint64_t calls;
    uint64_t self; // nanoseconds or events, in the end
    bool split;
    bool wanted; // for the snapshot's use, as is `row`
    uint64_t row;

    // As an account: what it has to divide, and the claims on that.
    uint64_t hook_cost;
    uint64_t estimates;
    uint64_t hits;
    uint64_t hit_ns;
    bool divided;
    struct mcx_dealer by_estimates;
    struct mcx_dealer by_hits;
};

// A thread's lists as they were at one moment: it may be running still.
struct mcx_tally {
    struct mcx_state *thread;
    struct mcx_clock_reading clock;
    struct mcx_callee *callees;
    struct mcx_edge *edges;
    struct mcx_link *links;
    struct mcx_hit *hits;
    struct mcx_span *spans;
    struct mcx_share *shares; // by path number, so the root's is first
    size_t share_count;
    uint64_t overhead;
    uint64_t split_cost;
    uint64_t samples;
};

// Also sets each link's `counted_calls`, and leaves in each edge's dealer any calls that no link
// took. False if memory ran out.
bool mcx_tally_take(struct mcx_tally *tally, struct mcx_state *thread, struct mcx_arena *arena);

#endif
