// Finds long calls of functions that are only counted. If samples find one running, and its arc has
// had no call in between, it is one call. If the arc has had few, the function is timed again. For
// the sampler's signal handler only.
#ifndef MCX_STALLS_H
#define MCX_STALLS_H

#include "libmcount/track/unwind.h"

// The backtrace needs its return addresses, and leads on from `frame`.
void mcx_stalls_note(struct mcx_thread *thread, const struct mcx_backtrace *backtrace,
                     const struct mcx_frame *frame);

#endif
