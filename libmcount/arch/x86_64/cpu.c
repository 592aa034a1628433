// x86-64: reading machine code, and saving the vector registers.
#include <ucontext.h>

#include "gmon/cursor.h"
#include "gmon/text.h"
#include "libmcount/arch/arch.h"
#include "libmcount/base/losses.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/sys.h"
#include "libmcount/hooks/records.h"
#include "libmcount/modules.h"
#include "libmcount/unwind/cfi.h"

enum { WORD = 8, PROLOGUE_LIMIT = 64 };

static bool has_xsave(void)
{
    // cpuid is slow in a virtual machine.
    static int known;
    if (!known) {
        unsigned eax, ebx, ecx, edx;
        __cpuid(1, eax, ebx, ecx, edx);
        known = ecx & bit_OSXSAVE ? 1 : -1;
    }
    return known > 0;
}

bool mcx_arch_call_libc(void (*function)(void *), void *argument)
{
    // x87, SSE, AVX and AVX-512: one page holds them, wherever the CPU puts each.
    enum { COMPONENTS = 0xe7, AREA_SIZE = 4096 };
    void *area = mcx_pages_map(AREA_SIZE);
    if (!area) {
        mcx_lose(MCX_LOSS_MEMORY);
        return false;
    }
    if (has_xsave()) {
        __asm__ volatile("xsave64 (%0)" : : "r"(area), "a"(COMPONENTS), "d"(0) : "memory");
        function(argument);
        __asm__ volatile("xrstor64 (%0)" : : "r"(area), "a"(COMPONENTS), "d"(0) : "memory");
    } else {
        __asm__ volatile("fxsave64 (%0)" : : "r"(area) : "memory");
        function(argument);
        __asm__ volatile("fxrstor64 (%0)" : : "r"(area) : "memory");
    }
    mcx_pages_unmap(area, AREA_SIZE);
    return true;
}

bool mcx_arch_can_redirect(void)
{
    // rdsspq %rax, which does nothing unless a shadow stack is on.
    uintptr_t shadow_stack = 0;
    __asm__ volatile(".byte 0xf3, 0x48, 0x0f, 0x1e, 0xc8" : "+a"(shadow_stack));
    return shadow_stack == 0;
}

static bool code_is(uintptr_t address, const char *bytes)
{
    return mcx_same_bytes((const void *)address, bytes, mcx_length(bytes));
}

// A nested function pushes %r10 around its call to the hook.
static bool pops_static_chain(uintptr_t pc)
{
    return code_is(pc, "\x41\x5a");
}

void mcx_arch_fix_hook_registers(struct mcx_registers *registers, int hook)
{
    if (hook == MCX_HOOK_FENTRY && pops_static_chain(registers->pc))
        registers->sp += WORD;
}

// Whether the instruction that may start at `at` is a 64-bit load from the return address.
static bool loads_return_address(const struct mcx_site *site, uintptr_t at, int hook)
{
    struct mcx_cursor code = mcx_cursor_over((const void *)at, site->callee->end - at, false);
    if ((mcx_cursor_uint(&code, 2) | 4) != 0x8b4c)
        return false;
    uint64_t mode = mcx_cursor_uint(&code, 1) & 0xc7;
    struct mcx_slot_rule load = {0, MCX_SLOT_FROM_SP};
    if (mode == 0x45)
        load.base = MCX_SLOT_FROM_FP;
    else if (hook == MCX_HOOK_MCOUNT || (mode & 7) != 4 || mcx_cursor_uint(&code, 1) != 0x24)
        return false;
    if (mode & 0xc0)
        load.offset = (int32_t)mcx_cursor_int(&code, mode & 0x80 ? 4 : 1);
    if (code.failed || (load.base == MCX_SLOT_FROM_FP && load.offset != WORD))
        return false;

    struct mcx_slot_rule slot;
    return mcx_cfi_slot_rule(site->module, at, &slot) && slot.base == load.base &&
           slot.offset == load.offset;
}

static bool reads_return_address(const struct mcx_site *site, int hook)
{
    for (uintptr_t at = site->callee->start; at < site->callee->end; at++)
        if ((*(const uint8_t *)at | 4) == 0x4c && loads_return_address(site, at, hook))
            return true;
    return false;
}

// With no unwind table, only `push %rbp; mov %rsp, %rbp` shortly before the call vouches for the
// frame. Returns its address, or 0.
static uintptr_t find_prologue(const struct mcx_site *site, uintptr_t pc)
{
    for (uintptr_t at = pc - 4; at > pc - PROLOGUE_LIMIT && at > site->module->low + 4; at--)
        if (code_is(at, "\x55\x48\x89\xe5"))
            return at;
    return 0;
}

bool mcx_arch_inspect_site(struct mcx_site *site, const struct mcx_registers *registers, int hook,
                           bool have_rule)
{
    const struct mcx_slot_rule usual = hook == MCX_HOOK_FENTRY
                                           ? (struct mcx_slot_rule){0, MCX_SLOT_FROM_SP}
                                           : (struct mcx_slot_rule){WORD, MCX_SLOT_FROM_FP};
    if (hook == MCX_HOOK_FENTRY) {
        site->rule = usual;
    } else if (!have_rule) {
        uintptr_t prologue =
            mcx_arch_guess_return_address(registers, hook) ? find_prologue(site, registers->pc) : 0;
        site->rule = prologue ? usual : (struct mcx_slot_rule){0, MCX_SLOT_FROM_SP};
        // A realigned frame starts by pushing a mere copy of its return address.
        if (prologue && code_is(prologue - 4, "\x41\xff") && code_is(prologue - 1, "\xf8"))
            return false;
    }
    site->usual = site->rule.base == usual.base && site->rule.offset == usual.offset &&
                  !(hook == MCX_HOOK_FENTRY && pops_static_chain(registers->pc));
    bool naked = hook == MCX_HOOK_MCOUNT && site->rule.base == MCX_SLOT_FROM_SP;
    return !naked && !reads_return_address(site, hook);
}

uintptr_t mcx_arch_guess_return_address(const struct mcx_registers *registers, int hook)
{
    uintptr_t slot = hook == MCX_HOOK_FENTRY ? registers->sp : registers->fp + WORD;
    return slot >= registers->sp && mcx_sys_readable(slot) ? *(const uintptr_t *)slot : 0;
}

uintptr_t mcx_arch_call_target(uintptr_t return_address, uintptr_t lowest)
{
    enum { CALL_SIZE = 5 };
    if (return_address < lowest + CALL_SIZE)
        return 0;
    struct mcx_cursor code =
        mcx_cursor_over((const void *)(return_address - CALL_SIZE), CALL_SIZE, false);
    if (mcx_cursor_uint(&code, 1) != 0xe8)
        return 0;
    return return_address + (uintptr_t)mcx_cursor_int(&code, 4);
}

bool mcx_arch_is_signal_return(uintptr_t pc)
{
    // libc's has an unwind table that says so.
    return pc == (uintptr_t)mcx_arch_signal_return;
}

struct mcx_registers mcx_arch_signal_registers(const void *context)
{
    const greg_t *saved = ((const ucontext_t *)context)->uc_mcontext.gregs;
    return (struct mcx_registers){(uintptr_t)saved[REG_RIP], (uintptr_t)saved[REG_RSP],
                                  (uintptr_t)saved[REG_RBP], 0};
}
