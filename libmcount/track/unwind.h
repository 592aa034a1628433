// Walks the real stack up to the nearest frame that the shadow stack should have, and names the
// profiled functions on the way. Usable from hooks and signal handlers.
#ifndef MCX_UNWIND_H
#define MCX_UNWIND_H

#include "libmcount/code/cfi.h"
#include "libmcount/track/thread.h"

// Samples tell the hooks' cost from the program's by these sections.
#define MCX_COUNTING __attribute__((section("mcountx_counted"), aligned(64)))
#define MCX_TIMING __attribute__((section("mcountx_timed"), noinline))

// A function that has no hooks, but may push a frame with this slot. A walk ends at that frame.
#define MCX_FRAMED __attribute__((section("mcountx_framed"), noinline))
#define MCX_FRAMED_SLOT() ((uintptr_t)MCX_ARCH_CFA() - MCX_WORD)

enum mcx_unwind_start {
    MCX_FROM_ENTRY,  // a function is being entered, and is left out
    MCX_FROM_RETURN, // the registers are those of a caller, at its return address
    MCX_FROM_SAMPLE, // any instruction was interrupted
};

// The return addresses that an unwind has passed, and the path that it has found.
struct mcx_trail {
    struct mcx_path *path; // last
    unsigned count;        // may be more than there is room for
    struct mcx_trail_step {
        uintptr_t slot;
        uintptr_t return_address;
    } steps[60];
};

struct mcx_backtrace {
    // The functions that have no frame on the shadow stack, innermost first. The caller lends this.
    struct mcx_function **functions;
    unsigned capacity;
    unsigned count;
    uintptr_t *return_addresses; // may be NULL; else each one's, or 0 if it is not known
    struct mcx_trail *trail;     // may be NULL

    // Where the walk ended: a live frame; or a call that should have one, as in a fiber that has
    // been resumed; or neither.
    struct mcx_frame *frame;
    struct mcx_function *untracked;
    uintptr_t untracked_slot;
};

// What else a sample tells.
struct mcx_sighting {
    enum { MCX_IN_PROGRAM, MCX_IN_COUNTING_HOOK, MCX_IN_TIMING_HOOK } where;
    struct mcx_finding finding; // its places
    struct mcx_finding linked;  // the same, were all code that is linked with mcountx profiled
};

// `sighting` is for MCX_FROM_SAMPLE only.
void mcx_unwind(const struct mcx_thread *thread, const struct mcx_registers *registers,
                enum mcx_unwind_start start, struct mcx_backtrace *backtrace,
                struct mcx_sighting *sighting);

// The path that leads from `base` through the backtrace's functions.
struct mcx_path *mcx_backtrace_path(struct mcx_records *records, struct mcx_path *base,
                                    const struct mcx_backtrace *backtrace);

// False only if a walk from this return address shows that no signal handler is running.
bool mcx_may_be_in_handler(const struct mcx_registers *registers);

#endif
