// A thread's calls, by edge. Needs the output lock.
#ifndef MCX_CALL_LIST_H
#define MCX_CALL_LIST_H

#include "libmcount/output/counters.h"

struct mcx_calls {
    const struct mcx_path *caller;
    const struct mcx_path *path;
    const struct mcx_path *timed_path; // whose ticks they were made in
    uint64_t timed;
    uint64_t counted;
};

struct mcx_call_list {
    const struct mcx_snapshot *snapshot;
    size_t length;
    uint64_t *counted;            // by edge
    struct mcx_arc_share *shares; // by arc
};

// An arc's count is exact. Which edges those calls took is known only from a few of them, so this
// deals them out. False if memory ran out.
bool mcx_call_list_open(struct mcx_call_list *list, const struct mcx_snapshot *snapshot,
                        struct mcx_arena *arena);

// False if there are none at that index.
bool mcx_calls_at(const struct mcx_call_list *list, size_t index, struct mcx_calls *calls);

struct mcx_call_source {
    const struct mcx_module *module; // that has the hook
    uintptr_t from;                  // or 0
};

// For an index that has calls.
struct mcx_call_source mcx_calls_source(const struct mcx_call_list *list, size_t index);

#endif
