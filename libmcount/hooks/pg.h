// What others need of the -pg hooks' slow paths. arch/arch.h declares their entry points.
#ifndef MCX_PG_H
#define MCX_PG_H

#include "libmcount/thread.h"

// Ends the timed call that a function with this slot and `return_gap` returns from, or replaces by
// a tail call. Returns its path, or NULL if the shadow stack does not have it.
struct mcx_path *mcx_pg_end_call(struct mcx_state *thread, uintptr_t slot, uintptr_t gap);

#endif
