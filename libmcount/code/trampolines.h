// Hands out the return trampolines. A trampoline stands for one return address for good, so a
// redirected frame returns correctly on any thread, at any time. Usable from hooks and signal
// handlers.
#ifndef MCX_TRAMPOLINES_H
#define MCX_TRAMPOLINES_H

#include "libmcount/code/functions.h"
#include "libmcount/code/trampoline_layout.h"

// The port's assembly. Each calls the exit hook, then goes to the address in
// mcx_trampoline_targets.
extern const char mcx_trampolines[] MCX_HIDDEN;

// A trampoline in 32 bits, and never 0: where addresses are longer, its offset from the byte before
// all.
typedef uint32_t mcx_short_trampoline;

static inline uintptr_t mcx_trampoline_origin(void)
{
    return MCX_ARCH_HAS_PG && MCX_WORD > 4 ? (uintptr_t)mcx_trampolines - 1 : 0;
}

// The trampoline for returns from `function`, which is running, to `target`; or 0, with any loss
// recorded.
mcx_short_trampoline mcx_trampoline_for(uintptr_t target, const struct mcx_function *function);

static inline bool mcx_is_trampoline(uintptr_t address)
{
    return MCX_ARCH_HAS_PG && address - (uintptr_t)mcx_trampolines <
                                  (uintptr_t)MCX_TRAMPOLINE_COUNT * MCX_TRAMPOLINE_SIZE;
}

// These take any address inside a trampoline.
uintptr_t mcx_trampoline_target(uintptr_t trampoline);
struct mcx_function *mcx_trampoline_function(uintptr_t trampoline);

// The address that a return to `address` ends up at.
static inline uintptr_t mcx_real_return(uintptr_t address)
{
    return mcx_is_trampoline(address) ? mcx_trampoline_target(address) : address;
}

#endif
