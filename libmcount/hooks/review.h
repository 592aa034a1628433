// Decides which functions are timed and which are only counted. Usable from hooks.
#ifndef MCX_REVIEW_H
#define MCX_REVIEW_H

#include "libmcount/thread.h"

// A call site that is only counted comes back to the slow path after at most this many calls, so
// that the runtime sees where it is called from. Prime, so as not to keep step with a loop.
enum { MCX_MOST_CREDIT = 4093 };

void mcx_review_open(const struct mcx_state *thread, struct mcx_callee *callee);

// Whether to time the call that has come to a slow path.
bool mcx_review_call(struct mcx_state *thread, struct mcx_callee *callee);

#endif
