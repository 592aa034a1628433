// Counts calls that come before start-up, as from ifunc resolvers: there may be no thread-local
// storage yet, and no libc to call. Usable from hooks.
#ifndef MCX_EARLY_H
#define MCX_EARLY_H

#include "libmcount/thread.h"

// `function` is 0 under -pg. After start-up, the call is recorded as lost.
void mcx_early_count(uintptr_t pc, uintptr_t from, uintptr_t function);

// Adds the calls to a thread's records, or to the losses if `thread` is NULL.
void mcx_early_hand_over(struct mcx_state *thread);

#endif
