// i386: what it does not share with x86-64.
#include <ucontext.h>

#include "libmcount/arch/x86/code.c"  // NOLINT(bugprone-suspicious-include)
#include "libmcount/arch/x86/patch.c" // NOLINT(bugprone-suspicious-include)
#include "libmcount/arch/x86/state.c" // NOLINT(bugprone-suspicious-include)

// A function may pop its own arguments, with `ret $gap`.
bool mcx_arch_may_have_return_gap(struct mcx_range function, bool unwindable, uintptr_t gap)
{
    (void)unwindable;
    if (gap % WORD || gap > UINT16_MAX)
        return false;
    // One word is the address for a returned struct, which a tail call may leave others to pop.
    if (gap == WORD || function.start == function.end)
        return true;
    const uint8_t instruction[] = {0xc2, (uint8_t)gap, (uint8_t)(gap >> 8)};
    for (uintptr_t at = function.start; at + sizeof instruction <= function.end; at++)
        if (mcx_same_bytes((const void *)at, instruction, sizeof instruction))
            return true;
    return false;
}

bool mcx_arch_checks_return(const uint8_t *code, size_t size)
{
    (void)code, (void)size;
    return false;
}

// Handlers return to the vDSO, or to libc if there is none. Both have the same code.
bool mcx_arch_is_signal_return(uintptr_t pc, mcx_copier *copy_if_mapped)
{
    static const char with_info[] = "\xb8\xad\0\0\0\xcd\x80";
    static const char plain[] = "\x58\xb8\x77\0\0\0\xcd\x80";
    char code[sizeof plain - 1];
    return copy_if_mapped(code, pc, sizeof code) &&
           (mcx_same_bytes(code, with_info, sizeof with_info - 1) ||
            mcx_same_bytes(code, plain, sizeof code));
}

// Without SA_SIGINFO, the frame holds only the signal and the registers.
struct mcx_registers mcx_arch_signal_places(const struct mcx_registers *registers,
                                            mcx_copier *copy_if_mapped)
{
    enum { POP_EAX = 0x58 };
    uint8_t first;
    uintptr_t saved = registers->sp + WORD;
    if (!copy_if_mapped(&first, registers->pc, 1) || first != POP_EAX)
        saved += 2 * WORD + sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext.gregs);
    return (struct mcx_registers){saved + REG_EIP * WORD, saved + REG_ESP * WORD,
                                  saved + REG_EBP * WORD, 0};
}

struct mcx_registers mcx_arch_signal_registers(const void *context)
{
    const greg_t *saved = ((const ucontext_t *)context)->uc_mcontext.gregs;
    return (struct mcx_registers){(uintptr_t)saved[REG_EIP], (uintptr_t)saved[REG_ESP],
                                  (uintptr_t)saved[REG_EBP], 0};
}

// The vDSO's quicker ways into the kernel also return to just after an `int $0x80`, from which the
// kernel repeats calls itself. Its instruction is the only sign, so results that no call gives are
// ruled out first.
bool mcx_arch_finished_call(const void *context, mcx_copier *copy_if_mapped,
                            struct mcx_finished_call *call)
{
    const greg_t *saved = ((const ucontext_t *)context)->uc_mcontext.gregs;
    char code[2];
    *call = (struct mcx_finished_call){-1,
                                       saved[REG_EAX],
                                       {(uintptr_t)saved[REG_EBX], (uintptr_t)saved[REG_ECX],
                                        (uintptr_t)saved[REG_EDX], (uintptr_t)saved[REG_ESI]}};
    return call->result >= -4095 && call->result <= UINT16_MAX &&
           copy_if_mapped(code, (uintptr_t)saved[REG_EIP] - sizeof code, sizeof code) &&
           mcx_same_bytes(code, "\xcd\x80", sizeof code);
}

void mcx_arch_repeat_call(void *context, long number)
{
    greg_t *saved = ((ucontext_t *)context)->uc_mcontext.gregs;
    saved[REG_EAX] = number;
    saved[REG_EIP] -= 2;
}
