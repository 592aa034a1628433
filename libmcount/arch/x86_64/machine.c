// x86-64: what it does not share with i386.
#include <ucontext.h>

#include "libmcount/arch/x86/code.c"  // NOLINT(bugprone-suspicious-include)
#include "libmcount/arch/x86/patch.c" // NOLINT(bugprone-suspicious-include)
#include "libmcount/arch/x86/state.c" // NOLINT(bugprone-suspicious-include)

bool mcx_arch_may_have_return_gap(struct mcx_range function, bool unwindable, uintptr_t gap)
{
    (void)function, (void)unwindable, (void)gap;
    return false;
}

// Speculative load hardening follows each call with `mov -8(%rsp), %reg` and `sar $63, %reg`, and
// wrecks the stack pointer if it finds another address there.
bool mcx_arch_checks_return(const uint8_t *code, size_t size)
{
    // Nearly all code lacks the byte 63, which is quicker to rule out a word at a time.
    const uint64_t ones = UINT64_MAX / 0xff;
    uint64_t word, found = size % sizeof word;
    for (size_t at = 0; at + sizeof word <= size; at += sizeof word) {
        __builtin_memcpy(&word, code + at, sizeof word);
        word ^= 63 * ones;
        found |= (word - ones) & ~word & 0x80 * ones;
    }
    bool loads = false, shifts = false;
    for (const uint8_t *at = code; found && at + 5 <= code + size; at++) {
        loads |= load_opcode_size(at) && (at[2] & 0xc7) == 0x44 && at[3] == 0x24 && at[4] == 0xf8;
        shifts |= (at[0] | 1) == 0x49 && at[1] == 0xc1 && at[2] >= 0xf8 && at[3] == 63;
    }
    return loads && shifts;
}

bool mcx_arch_is_signal_return(uintptr_t pc, mcx_copier *copy_if_mapped)
{
    (void)copy_if_mapped;
    // libc's has an unwind table that says so.
    return pc == (uintptr_t)mcx_arch_signal_return;
}

struct mcx_registers mcx_arch_signal_places(const struct mcx_registers *registers,
                                            mcx_copier *copy_if_mapped)
{
    const uintptr_t saved = registers->sp + offsetof(ucontext_t, uc_mcontext.gregs);
    (void)copy_if_mapped;
    return (struct mcx_registers){saved + REG_RIP * sizeof(greg_t),
                                  saved + REG_RSP * sizeof(greg_t),
                                  saved + REG_RBP * sizeof(greg_t), 0};
}

struct mcx_registers mcx_arch_signal_registers(const void *context)
{
    const greg_t *saved = ((const ucontext_t *)context)->uc_mcontext.gregs;
    return (struct mcx_registers){(uintptr_t)saved[REG_RIP], (uintptr_t)saved[REG_RSP],
                                  (uintptr_t)saved[REG_RBP], 0};
}

// `syscall` leaves its return address in %rcx.
bool mcx_arch_finished_call(const void *context, mcx_copier *copy_if_mapped,
                            struct mcx_finished_call *call)
{
    const greg_t *saved = ((const ucontext_t *)context)->uc_mcontext.gregs;
    (void)copy_if_mapped;
    *call = (struct mcx_finished_call){-1,
                                       saved[REG_RAX],
                                       {(uintptr_t)saved[REG_RDI], (uintptr_t)saved[REG_RSI],
                                        (uintptr_t)saved[REG_RDX], (uintptr_t)saved[REG_R10]}};
    return saved[REG_RCX] == saved[REG_RIP] && saved[REG_R11] == saved[REG_EFL];
}

void mcx_arch_repeat_call(void *context, long number)
{
    greg_t *saved = ((ucontext_t *)context)->uc_mcontext.gregs;
    saved[REG_RAX] = number;
    saved[REG_RIP] -= 2;
}
