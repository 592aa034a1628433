// x86-64: what it does not share with i386.
#include <ucontext.h>

#include "libmcount/arch/x86/code.c"  // NOLINT(bugprone-suspicious-include)
#include "libmcount/arch/x86/state.c" // NOLINT(bugprone-suspicious-include)

bool mcx_arch_may_have_return_gap(const struct mcx_callee *callee, uintptr_t gap)
{
    (void)callee, (void)gap;
    return false;
}

bool mcx_arch_is_signal_return(uintptr_t pc)
{
    // libc's has an unwind table that says so.
    return pc == (uintptr_t)mcx_arch_signal_return;
}

const void *mcx_arch_signal_context(const struct mcx_registers *registers)
{
    return (const void *)registers->sp;
}

struct mcx_registers mcx_arch_signal_registers(const void *context)
{
    const greg_t *saved = ((const ucontext_t *)context)->uc_mcontext.gregs;
    return (struct mcx_registers){(uintptr_t)saved[REG_RIP], (uintptr_t)saved[REG_RSP],
                                  (uintptr_t)saved[REG_RBP], 0};
}
