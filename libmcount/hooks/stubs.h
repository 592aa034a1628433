// Hands out the return stubs. A stub stands for one return address for good, so a redirected frame
// returns correctly on any thread, at any time. Usable from hooks and signal handlers.
#ifndef MCX_STUBS_H
#define MCX_STUBS_H

#include "libmcount/arch/arch.h"
#include "libmcount/hooks/layout.h"

// The stub for returns from `function` to `target`; or 0, with the loss recorded.
uintptr_t mcx_stub_for(uintptr_t target, uintptr_t function);

static inline bool mcx_is_stub(uintptr_t address)
{
    return MCX_ARCH_HAS_PG &&
           address - (uintptr_t)mcx_stubs < (uintptr_t)MCX_STUB_COUNT * MCX_STUB_SIZE;
}

// Both take any address inside a stub.
uintptr_t mcx_stub_target(uintptr_t stub);
uintptr_t mcx_stub_function(uintptr_t stub);

#endif
