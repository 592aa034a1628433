// i386: what it does not share with x86-64.
#include <ucontext.h>

#include "libmcount/arch/x86/code.c"  // NOLINT(bugprone-suspicious-include)
#include "libmcount/arch/x86/state.c" // NOLINT(bugprone-suspicious-include)

// A function may pop its own arguments, with `ret $gap`.
bool mcx_arch_may_have_return_gap(const struct mcx_callee *callee, uintptr_t gap)
{
    if (gap % WORD || gap > UINT16_MAX)
        return false;
    // One word is the address for a returned struct, which a tail call may leave others to pop.
    if (gap == WORD || callee->start == callee->end)
        return true;
    const uint8_t instruction[] = {0xc2, (uint8_t)gap, (uint8_t)(gap >> 8)};
    for (uintptr_t at = callee->start; at + sizeof instruction <= callee->end; at++)
        if (mcx_same_bytes((const void *)at, instruction, sizeof instruction))
            return true;
    return false;
}

bool mcx_arch_checks_return(uintptr_t return_address)
{
    (void)return_address;
    return false;
}

// Handlers return to the vDSO, or to libc if there is none. Both have the same code.
bool mcx_arch_is_signal_return(uintptr_t pc)
{
    static const char with_info[] = "\xb8\xad\0\0\0\xcd\x80";
    static const char plain[] = "\x58\xb8\x77\0\0\0\xcd\x80";
    return mcx_sys_readable(pc & -(uintptr_t)WORD) &&
           mcx_sys_readable((pc + sizeof with_info - 1) & -(uintptr_t)WORD) &&
           (mcx_same_bytes((const void *)pc, with_info, sizeof with_info - 1) ||
            mcx_same_bytes((const void *)pc, plain, sizeof plain - 1));
}

// Without SA_SIGINFO, the frame holds only the signal and the registers.
const void *mcx_arch_signal_context(const struct mcx_registers *registers)
{
    if (code_is(registers->pc, "\x58"))
        return (const void *)(registers->sp + WORD - offsetof(ucontext_t, uc_mcontext));
    return (const void *)(registers->sp + 3 * WORD + sizeof(siginfo_t));
}

struct mcx_registers mcx_arch_signal_registers(const void *context)
{
    const greg_t *saved = ((const ucontext_t *)context)->uc_mcontext.gregs;
    return (struct mcx_registers){(uintptr_t)saved[REG_EIP], (uintptr_t)saved[REG_ESP],
                                  (uintptr_t)saved[REG_EBP], 0};
}
