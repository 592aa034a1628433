// Finds the path of a -pg call's caller without walking the real stack. Usable from hooks.
#ifndef MCX_PLACING_H
#define MCX_PLACING_H

#include "libmcount/records/calls.h"
#include "libmcount/track/thread.h"

// A call whose -pg hook has come to the slow path.
struct mcx_arrival {
    const struct mcx_site *site;
    const struct mcx_registers *registers; // of the hook's caller
    uintptr_t *slot;
    struct mcx_arc *arc;
};

// NULL if it takes a walk to tell. Otherwise the top frame is a live one.
struct mcx_path *mcx_known_caller(const struct mcx_thread *thread,
                                  const struct mcx_arrival *arrival);

// The call's edge, once its caller is known. NULL if memory ran out.
struct mcx_edge *mcx_edge_from(struct mcx_thread *thread, const struct mcx_arrival *arrival,
                               struct mcx_path *caller);

// An edge for an arc's first call, where the budget allows no walk. Its caller is the right
// function, but the path above that may be another of the function's. NULL if even that takes a
// walk.
struct mcx_edge *mcx_guess_edge(struct mcx_thread *thread, const struct mcx_arrival *arrival);

#endif
