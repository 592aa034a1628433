// A thread's latest unwinds from blocking calls, which a server repeats thousands of times a
// second. One is used again only if every return address that it passed is still in its slot, so
// the answer is never a guess. Usable from hooks and signal handlers.
#ifndef MCX_UNWIND_CACHE_H
#define MCX_UNWIND_CACHE_H

#include "libmcount/track/unwind.h"

// The path that an unwind from these registers would find, or NULL.
struct mcx_path *mcx_unwind_cache_find(const struct mcx_thread *thread,
                                       const struct mcx_registers *registers);

// Gives up the oldest entry to an unwind from these registers, which is to fill in its trail and
// then set its path. NULL if memory ran out.
struct mcx_trail *mcx_unwind_cache_take(struct mcx_thread *thread,
                                        const struct mcx_registers *registers);

#endif
