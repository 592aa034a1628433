// What the -pg hooks' assembly calls, and what it supplies. The slow paths do all that the fast
// ones do. Their caller has saved every general register that a C call may change.
#ifndef MCX_PG_H
#define MCX_PG_H

#include "libmcount/arch/arch.h"

// `registers` are those of the hook's caller once the hook has returned.
void mcx_pg_enter(struct mcx_registers *registers, int hook);

// `registers->pc` is inside the stub, and `slot` is a word below the stack pointer.
void mcx_pg_exit(struct mcx_registers *registers, uintptr_t slot);

// An empty function as -pg compiles it.
void mcx_pg_probe(void);

#endif
