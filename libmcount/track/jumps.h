// Tail calls among counted functions. A function that has left by a jump is on no stack, and the
// one that it jumped to sees the jumper's return address. Only a timed jumper's trampoline shows
// the jump, so those that are seen stand for the rest. Usable from hooks and signal handlers.
#ifndef MCX_JUMPS_H
#define MCX_JUMPS_H

#include "libmcount/track/thread.h"

// A timed call, whose path is the edge's caller, has jumped to the arc's function.
void mcx_jump_note(struct mcx_records *records, struct mcx_arc *arc, struct mcx_edge *edge);

// How many of the arc's counted calls no jump explains. Any thread may ask.
uint64_t mcx_direct_calls(const struct mcx_arc *arc);

// The function that may have jumped to this one, in a call that returns to `from`; or NULL. Of
// several, each is named in proportion to the time that its jumps have led to.
struct mcx_function *mcx_likely_jumper(const struct mcx_thread *thread,
                                       const struct mcx_function *function, uintptr_t from);

#endif
