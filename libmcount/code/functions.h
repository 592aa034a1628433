// What is known of each hooked function, and of each call to a hook. The first thread to meet one
// works it out from the unwind tables and the machine code, for all. Usable from hooks and signal
// handlers.
#ifndef MCX_FUNCTIONS_H
#define MCX_FUNCTIONS_H

#include "libmcount/base/map.h"
#include "libmcount/code/module.h"
#include "libmcount/code/treatment.h"

// __fentry__ is called before there is a frame to measure.
enum { MCX_UNKNOWN_FRAME = 1 };

// A function with both kinds of hook is two of these.
struct mcx_function {
    struct mcx_entry entry;
    struct mcx_manner manner;
    struct mcx_range code; // empty if it has no unwind table
    struct mcx_module *module;
    uint32_t number;
    uint32_t frame_size;  // from its stack pointer up to its frame pointer, when first seen
    uint32_t mean_cost;   // self time per call while it was timed, in 1/MCX_COST_UNIT ticks
    uint16_t hook_offset; // of the address that its -pg hook returns to, or 0
    struct mcx_treatment treatment;
    bool instrumented; // its hooks are those of -finstrument-functions
    bool plain;        // it has none
    bool unwindable;   // samples can find it
    bool unpatchable;  // light mode has tried and failed
};

static inline bool mcx_is_timed(const struct mcx_function *function)
{
    return function->treatment.timing == MCX_TIMED || function->treatment.timing == MCX_TIMED_AGAIN;
}

static inline bool mcx_is_never_timed(const struct mcx_function *function)
{
    return function->treatment.timing == MCX_NEVER_TIMED;
}

static inline bool mcx_is_superseded(const struct mcx_function *function)
{
    return function->treatment.timing == MCX_SUPERSEDED;
}

static inline bool mcx_is_unhooked(const struct mcx_function *function)
{
    return function->treatment.hooking != MCX_HOOKED;
}

static inline bool mcx_is_unhooked_for_good(const struct mcx_function *function)
{
    return function->treatment.hooking == MCX_UNHOOKED_FOR_GOOD;
}

// A call to a hook.
struct mcx_site {
    struct mcx_entry entry;
    struct mcx_function *function;
    struct mcx_module *module;
    uintptr_t code_start; // of the machine code that it is in, or 0: not the function's, if inlined
    struct mcx_slot_rule rule;
    bool usual;  // the slot is where the assembly takes it to be
    bool vetted; // by mcx_site_may_redirect
};

// At start-up. Unless `redirect`, no return address is ever replaced.
void mcx_functions_set_redirecting(bool redirect);
bool mcx_redirecting(void);

// The site that has called a hook. `address` is the function's, for MCX_HOOK_INSTRUMENT. NULL if
// memory ran out, or if the code is in no module.
const struct mcx_site *mcx_site_for(const struct mcx_registers *registers, int hook,
                                    uintptr_t address);

// The function at `address`, made if need be. Under -pg, any address inside it will do. NULL as
// above.
struct mcx_function *mcx_function_for(uintptr_t address, bool instrumented);

// A function that has no hooks, around `address`. No other look-up finds it, so unwinds still pass
// over it. NULL if it has no unwind table.
struct mcx_function *mcx_plain_function_for(struct mcx_module *module, uintptr_t address);

// The profiled function whose machine code starts at `start`, or NULL.
struct mcx_function *mcx_function_in(uintptr_t start);

// The profiled function whose machine code, or whose clone's, holds this address; or NULL.
struct mcx_function *mcx_function_around(uintptr_t address);

struct mcx_function *mcx_function_numbered(uint32_t number);

// A number above every function's.
uint32_t mcx_function_count(void);

// Ignores the -pg hook of the machine code at `start` from now on. Returns its function, if any.
const struct mcx_function *mcx_supersede_pg(uintptr_t start);

// Some functions show their return gap only by returning. Returns whether this one is believed.
bool mcx_function_learn_gap(struct mcx_function *function, uintptr_t gap);

// Whether a -pg site's function can have its return address replaced. The first answer takes a
// reading of all its code, which is why it waits until a call is to be timed.
bool mcx_site_may_redirect(const struct mcx_site *site, const struct mcx_registers *registers,
                           int hook);

// Where the machine code around `address` starts, or 0.
uintptr_t mcx_code_start(const struct mcx_module *module, uintptr_t address);

#endif
