// What the -pg hooks' assembly calls, and what it supplies. The assembly counts a call, and comes
// here for all else: first to a fast path, and to a slow one if that returns false.
#ifndef MCX_PG_H
#define MCX_PG_H

#include "libmcount/arch/arch.h"

struct mcx_arc;

// The fast paths, in timed.c. `slot` is where the return address is, or was a moment ago.
MCX_ARCH_FAST_PATH bool mcx_pg_enter_quickly(struct mcx_arc *arc, uintptr_t *slot);
MCX_ARCH_FAST_PATH bool mcx_pg_exit_quickly(uintptr_t slot);

// The slow paths, whose caller has saved every general register that a C call may change.
// `registers` are those of the hook's caller once the hook has returned.
void mcx_pg_enter(struct mcx_registers *registers, int hook);

// `registers->pc` is inside the trampoline, and `slot` is a word below the stack pointer.
void mcx_pg_exit(struct mcx_registers *registers, uintptr_t slot);

// An empty function as -pg compiles it.
void mcx_pg_probe(void);

#endif
