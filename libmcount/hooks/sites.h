// What a thread knows of each hooked function, and of each call to a hook. It is worked out at the
// first meeting, from the unwind tables. Usable from hooks and signal handlers.
#ifndef MCX_SITES_H
#define MCX_SITES_H

#include "libmcount/arch/arch.h"
#include "libmcount/thread.h"

// The profiled function whose machine code starts at `start`, if the thread has met it.
struct mcx_callee *mcx_callee_in(const struct mcx_state *thread, uintptr_t start);

// The same, if any thread has: fibers move between threads.
struct mcx_callee *mcx_callee_adopt(struct mcx_state *thread, uintptr_t start);

// The function at `address`, made if need be. Under -pg, any address inside it will do. NULL if
// memory ran out, or if the address is in no module.
struct mcx_callee *mcx_callee_for(struct mcx_state *thread, uintptr_t address, bool instrumented);

// The site that has called a hook. `function` is for MCX_HOOK_INSTRUMENT. NULL as above.
struct mcx_site *mcx_site_for(struct mcx_state *thread, const struct mcx_registers *registers,
                              int hook, uintptr_t function);

// Ignores the -pg hook of the machine code at `start` from now on.
void mcx_supersede_pg(struct mcx_state *thread, uintptr_t start);

// The profiled function whose machine code, or whose clone's, holds this address; or NULL.
struct mcx_callee *mcx_host_at(struct mcx_state *thread, uintptr_t address);

#endif
