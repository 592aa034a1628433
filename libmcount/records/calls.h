// Arcs, and the edges by which calls lead from one path to the next. Usable from hooks. Each
// function that makes a record returns NULL if memory ran out.
#ifndef MCX_CALLS_H
#define MCX_CALLS_H

#include "libmcount/records/records.h"

// A call that is being made.
struct mcx_call {
    const struct mcx_site *site;
    const struct mcx_path *base; // the top frame's path, or NULL if `caller` is a guess
    struct mcx_path *caller;     // `base`, or a path below it through functions that have no frame
    struct mcx_path *timed_path; // that is being charged
};

struct mcx_arc *mcx_arc_for(struct mcx_records *records, const struct mcx_site *site, uintptr_t pc,
                            uintptr_t from);

// The arc of a function's calls that return to `from`, or NULL.
struct mcx_arc *mcx_arc_of(const struct mcx_records *records, const struct mcx_function *function,
                           uintptr_t from);

static inline uintptr_t mcx_arc_from(const struct mcx_arc *arc)
{
    return arc->counter->key.second;
}

// Whether a call that returns to `from` was made by the code of the path's own function.
static inline bool mcx_made_call(const struct mcx_path *path, uintptr_t from)
{
    return mcx_range_holds(path->stats->function->code, from - 1, 1);
}

// For a -pg edge.
static inline bool mcx_is_jump(const struct mcx_edge *edge)
{
    return !mcx_made_call(edge->caller, mcx_arc_from(edge->arc));
}

// The edge that the fast path would take from this top frame's path, or NULL.
struct mcx_edge *mcx_arc_edge_from(const struct mcx_records *records, const struct mcx_arc *arc,
                                   const struct mcx_path *base);

// The call's own edge, which the fast path takes from now on.
struct mcx_edge *mcx_arc_edge_for(struct mcx_records *records, struct mcx_arc *arc,
                                  const struct mcx_call *call);

// Takes the arc's calls that have been counted since the last time to have gone by this edge.
void mcx_arc_attribute(struct mcx_arc *arc, struct mcx_edge *edge);

MCX_INLINE struct mcx_edge *mcx_instrumented_edge(const struct mcx_table *table, uintptr_t pc,
                                                  const struct mcx_path *base)
{
    return mcx_table_find(table, MCX_KEY(pc, base));
}

struct mcx_edge *mcx_instrumented_edge_new(struct mcx_records *records, uintptr_t pc,
                                           const struct mcx_call *call);

// If memory runs out, the thread goes without.
void mcx_hints_provide(struct mcx_records *records);

// Notes that calls by this edge go untimed, so that samples must divide its caller's time.
void mcx_edge_note_counting(const struct mcx_edge *edge);

// These bring the next call by an edge, or by any of a function's edges, to a slow path.
void mcx_edge_recall(struct mcx_edge *edge);
void mcx_stats_recall(struct mcx_stats *stats);

// All of the thread's calls so far.
uint64_t mcx_calls_made(const struct mcx_records *records);

// Records calls that were made before the thread had records. False if memory ran out.
bool mcx_add_early_calls(struct mcx_records *records, struct mcx_path *caller,
                         struct mcx_function *function, uint64_t calls);

#endif
