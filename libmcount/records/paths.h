// A thread's tree of call paths, and its function statistics. Usable from hooks and signal
// handlers.
#ifndef MCX_PATHS_H
#define MCX_PATHS_H

#include "libmcount/records/records.h"

// Past the first, only a function's first path is made. Past the second, none is made longer.
enum { MCX_MOST_PATHS = 200000, MCX_DEEPEST_PATH = 1000 };

// NULL if the thread has not met the function.
struct mcx_stats *mcx_stats_of(const struct mcx_records *records,
                               const struct mcx_function *function);

// The same, made if need be. NULL if memory ran out.
struct mcx_stats *mcx_stats_for(struct mcx_records *records, struct mcx_function *function);

// Where a call to `function` leads from `parent`. NULL if memory ran out.
struct mcx_path *mcx_path_to(struct mcx_records *records, struct mcx_path *parent,
                             struct mcx_function *function);

// The ticks of all the function's paths.
uint64_t mcx_stats_ticks(const struct mcx_records *records, const struct mcx_stats *stats);

#endif
