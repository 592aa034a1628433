// A thread's tree of call paths, and the links that lead from one to the next. Usable from hooks
// and signal handlers.
#ifndef MCX_PATHS_H
#define MCX_PATHS_H

#include "libmcount/thread.h"

// Where a call to `callee` leads from `parent`. NULL if memory ran out.
struct mcx_path *mcx_path_to(struct mcx_state *thread, struct mcx_path *parent,
                             struct mcx_callee *callee);

// A link for a call that `parent`'s function makes. The caller fills in the rest, and publishes it.
struct mcx_link *mcx_link_new(struct mcx_state *thread, struct mcx_path *parent,
                              struct mcx_callee *callee);
void mcx_link_publish(struct mcx_state *thread, struct mcx_link *link, uint64_t key);

#endif
