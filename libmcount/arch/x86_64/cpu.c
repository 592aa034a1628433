// x86-64: what it does not share with i386.
#include <ucontext.h>

#include "libmcount/arch/x86/code.c"  // NOLINT(bugprone-suspicious-include)
#include "libmcount/arch/x86/state.c" // NOLINT(bugprone-suspicious-include)

bool mcx_arch_may_have_return_gap(const struct mcx_callee *callee, uintptr_t gap)
{
    (void)callee, (void)gap;
    return false;
}

// Speculative load hardening follows each call with `mov -8(%rsp), %reg` and `sar $63, %reg`, and
// wrecks the stack pointer if it finds another address there.
bool mcx_arch_checks_return(uintptr_t return_address)
{
    enum { REACH = 40 };
    const uintptr_t end = return_address + REACH;
    // A fiber's first function may have any word for a return address.
    if (!mcx_module_at(return_address) ||
        (end % MCX_ARCH_PAGE_SIZE < REACH && !mcx_sys_readable(end - end % MCX_ARCH_PAGE_SIZE)))
        return false;
    bool loads = false, shifts = false;
    for (const uint8_t *at = (const uint8_t *)return_address; (uintptr_t)at + 5 <= end; at++) {
        loads |= load_opcode_size(at) && (at[2] & 0xc7) == 0x44 && at[3] == 0x24 && at[4] == 0xf8;
        shifts |= (at[0] | 1) == 0x49 && at[1] == 0xc1 && at[2] >= 0xf8 && at[3] == 63;
    }
    return loads && shifts;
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
