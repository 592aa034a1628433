// Walks the real stack up to the nearest frame that the shadow stack should have, and names the
// profiled functions on the way. Usable from hooks and signal handlers.
#ifndef MCX_TRACE_H
#define MCX_TRACE_H

#include "libmcount/arch/arch.h"
#include "libmcount/thread.h"

enum mcx_trace_start {
    MCX_FROM_ENTRY,  // a function is being entered, and is left out
    MCX_FROM_RETURN, // the registers are those of a caller, at its return address
    MCX_FROM_SAMPLE, // any instruction was interrupted
};

struct mcx_trace {
    // The functions that have no frame on the shadow stack, innermost first. The caller lends this.
    struct mcx_callee **callees;
    unsigned capacity;
    unsigned count;

    // Where the walk ended: a live frame; or a call that should have one, as in a fiber that has
    // been resumed; or neither.
    struct mcx_frame *frame;
    struct mcx_callee *stranger;
    uintptr_t stranger_slot;
};

// What else a sample tells.
struct mcx_sighting {
    enum { MCX_IN_PROGRAM, MCX_IN_COUNTING_HOOK, MCX_IN_TIMING_HOOK } where;
    struct mcx_place place; // in the innermost profiled function
    struct mcx_place leaf;  // below that, the innermost and outermost code without hooks
    struct mcx_place entry;
};

// `sighting` is for MCX_FROM_SAMPLE only.
void mcx_trace(struct mcx_state *thread, const struct mcx_registers *registers,
               enum mcx_trace_start start, struct mcx_trace *trace, struct mcx_sighting *sighting);

// The path that leads from `base` through the traced functions.
struct mcx_path *mcx_trace_path(struct mcx_state *thread, struct mcx_path *base,
                                const struct mcx_trace *trace);

#endif
