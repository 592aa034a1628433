// Hands out the return stubs. A stub stands for one return address for good, so a redirected frame
// returns correctly on any thread, at any time. Usable from hooks and signal handlers.
#ifndef MCX_STUBS_H
#define MCX_STUBS_H

#include "libmcount/code/functions.h"
#include "libmcount/code/stub_layout.h"

// The port's assembly. Each calls the exit hook, then goes to the address in mcx_stub_targets.
extern const char mcx_stubs[] MCX_HIDDEN;

// A stub in 32 bits, and never 0: where addresses are longer, its offset from the byte before all.
typedef uint32_t mcx_short_stub;

static inline uintptr_t mcx_stub_origin(void)
{
    return MCX_ARCH_HAS_PG && MCX_WORD > 4 ? (uintptr_t)mcx_stubs - 1 : 0;
}

// The stub for returns from `function`, which is running, to `target`; or 0, with any loss
// recorded.
mcx_short_stub mcx_stub_for(uintptr_t target, const struct mcx_function *function);

// As the program ends: makes room for the writer. Further calls would only get new stubs.
void mcx_stubs_drop_index(void);

static inline bool mcx_is_stub(uintptr_t address)
{
    return MCX_ARCH_HAS_PG &&
           address - (uintptr_t)mcx_stubs < (uintptr_t)MCX_STUB_COUNT * MCX_STUB_SIZE;
}

// These take any address inside a stub.
uintptr_t mcx_stub_target(uintptr_t stub);
struct mcx_function *mcx_stub_function(uintptr_t stub);

// The address that a return to `address` ends up at.
static inline uintptr_t mcx_real_return(uintptr_t address)
{
    return mcx_is_stub(address) ? mcx_stub_target(address) : address;
}

#endif
