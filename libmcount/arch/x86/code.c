// Both x86 ports: reading machine code.
#include "gmon/cursor.h"
#include "gmon/text.h"
#include "libmcount/arch/arch.h"

enum { WORD = MCX_WORD, PROLOGUE_LIMIT = 64 };

static bool code_is(uintptr_t address, const char *bytes)
{
    return mcx_same_bytes((const void *)address, bytes, mcx_length(bytes));
}

// A nested function pushes %r10 or %ecx around its call to the hook.
static bool pops_static_chain(uintptr_t pc)
{
    return code_is(pc, MCX_X86("\x59", "\x41\x5a"));
}

void mcx_arch_fix_hook_registers(struct mcx_registers *registers, int hook)
{
    if (hook == MCX_HOOK_FENTRY && pops_static_chain(registers->pc))
        registers->sp += WORD;
}

// The length of the opcode at `at` if it loads a whole word, or on i386 pushes one; else 0.
static size_t load_opcode_size(const uint8_t *at)
{
    if (WORD == 8)
        return at[1] == 0x8b && (at[0] | 4) == 0x4c ? 2 : 0;
    return at[0] == 0x8b || (at[0] == 0xff && (at[1] & 0x38) == 0x30);
}

// Whether the load whose operand may start at `operand` is from the return address.
static bool loads_return_address(const struct mcx_inspection *site, uintptr_t operand)
{
    struct mcx_cursor code =
        mcx_cursor_over((const void *)operand, site->function.end - operand, false);
    uint64_t mode = mcx_cursor_uint(&code, 1) & 0xc7;
    struct mcx_slot_rule load = {0, MCX_SLOT_FROM_SP};
    if (mode == 0x45)
        load.base = MCX_SLOT_FROM_FP;
    else if (site->hook == MCX_HOOK_MCOUNT || (mode & 7) != 4 || mcx_cursor_uint(&code, 1) != 0x24)
        return false;
    if (mode & 0xc0)
        load.offset = (int32_t)mcx_cursor_int(&code, mode & 0x80 ? 4 : 1);
    if (code.failed || (load.base == MCX_SLOT_FROM_FP && load.offset != WORD))
        return false;

    struct mcx_slot_rule slot;
    return site->rule_at(site, operand, &slot) && slot.base == load.base &&
           slot.offset == load.offset;
}

bool mcx_arch_reads_return_address(const struct mcx_inspection *site)
{
    for (uintptr_t at = site->function.start; at + 2 < site->function.end; at++) {
        size_t size = load_opcode_size((const uint8_t *)at);
        if (size && loads_return_address(site, at + size))
            return true;
    }
    return false;
}

// With no unwind table, only `push %rbp; mov %rsp, %rbp` shortly before the call vouches for the
// frame. Returns its address, or 0.
static uintptr_t find_prologue(const struct mcx_inspection *site)
{
    const uintptr_t pc = site->registers->pc;
    for (uintptr_t at = pc - 5; at > pc - PROLOGUE_LIMIT && at >= site->segment.start; at--)
        if (code_is(at, MCX_X86("\x55\x89\xe5", "\x55\x48\x89\xe5")))
            return at;
    return 0;
}

// A realigned frame starts by pushing a mere copy of its return address.
static bool is_realigned(const struct mcx_inspection *site, uintptr_t prologue)
{
    if (prologue < site->segment.start + 4)
        return false;
    if (WORD == 8)
        return code_is(prologue - 4, "\x41\xff") && code_is(prologue - 1, "\xf8");
    return code_is(prologue - 3, "\xff") && code_is(prologue - 1, "\xfc");
}

enum mcx_verdict mcx_arch_inspect(struct mcx_inspection *site)
{
    const bool fentry = site->hook == MCX_HOOK_FENTRY;
    const struct mcx_slot_rule usual = fentry ? (struct mcx_slot_rule){0, MCX_SLOT_FROM_SP}
                                              : (struct mcx_slot_rule){WORD, MCX_SLOT_FROM_FP};
    if (fentry) {
        site->rule = usual;
    } else if (!site->have_rule) {
        uintptr_t prologue = site->usual_slot_is_mapped ? find_prologue(site) : 0;
        site->rule = prologue ? usual : (struct mcx_slot_rule){0, MCX_SLOT_FROM_SP};
        if (prologue && is_realigned(site, prologue))
            return MCX_NEEDS_ITS_RETURN;
    }
    site->usual = site->rule.base == usual.base && site->rule.offset == usual.offset &&
                  !(fentry && pops_static_chain(site->registers->pc));
    bool naked = !fentry && site->rule.base == MCX_SLOT_FROM_SP;
    return naked ? MCX_NEEDS_ITS_RETURN : MCX_MAY_REDIRECT;
}

static uintptr_t displacement(const void *bytes)
{
    struct mcx_cursor code = mcx_cursor_over(bytes, 4, false);
    return (uintptr_t)mcx_cursor_int(&code, 4);
}

uintptr_t mcx_arch_call_target(const uint8_t *code, uintptr_t return_address)
{
    return code[0] == 0xe8 ? return_address + displacement(code + 1) : 0;
}
