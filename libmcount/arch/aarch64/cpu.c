// aarch64: reading machine code, and signing return addresses.
#include <ucontext.h>

#include "libmcount/arch/aarch64/signing.h"
#include "libmcount/arch/arch.h"
#include "libmcount/base/losses.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/sys.h"
#include "libmcount/hooks/loader_calls.h"
#include "libmcount/hooks/records.h"
#include "libmcount/modules.h"

enum { INSTRUCTION = 4, PROLOGUE_LIMIT = 128 * INSTRUCTION };

// In hooks.inc, as the compiler is told that there are no vector registers.
void mcx_arch_save_vectors(void *area);
void mcx_arch_restore_vectors(const void *area);

bool mcx_arch_call_libc(void (*function)(void *), void *argument)
{
    enum { AREA_SIZE = 4096 };
    void *area = mcx_pages_map(AREA_SIZE);
    if (!area) {
        mcx_lose(MCX_LOSS_MEMORY);
        return false;
    }
    mcx_arch_save_vectors(area);
    function(argument);
    mcx_arch_restore_vectors(area);
    mcx_pages_unmap(area, AREA_SIZE);
    return true;
}

bool mcx_arch_can_redirect(void)
{
    // chkfeat, which clears this bit if a guarded control stack is on.
    register uintptr_t x16 __asm__("x16") = 1;
    __asm__ volatile("hint 40" : "+r"(x16));
    return x16;
}

bool mcx_arch_checks_return(uintptr_t return_address)
{
    (void)return_address;
    return false;
}

void mcx_arch_fix_hook_registers(struct mcx_registers *registers, int hook)
{
    (void)registers, (void)hook;
}

static uint32_t instruction_at(uintptr_t address)
{
    return *(const uint32_t *)address;
}

static uint8_t signing_by(uint32_t instruction)
{
    if (instruction == 0xd503233f || instruction == 0xdac103fe) // paciasp; pacia x30, sp
        return MCX_SIGNING_KEY_A;
    if (instruction == 0xd503237f || instruction == 0xdac107fe) // pacibsp; pacib x30, sp
        return MCX_SIGNING_KEY_B;
    // pacm, or any other signing of x30, brings in a further modifier.
    bool other = instruction == 0xd50324ff || (instruction & 0xffff001f) == 0xdac1001e;
    return other ? MCX_SIGNING_UNKNOWN : MCX_SIGNING_NONE;
}

// Whether the instruction saves a predicate register, or leaves streaming mode. A function that
// does so for its hook returns with scalable state live, which any system call would destroy.
static bool guards_scalable_state(uint32_t instruction)
{
    return (instruction & 0xffc0e3f0) == 0xe58003e0 || (instruction & 0xfffff0ff) == 0xd503407f;
}

// With no unwind table, the function is taken to start after the nearest return.
static uintptr_t start_of_prologue(const struct mcx_site *site, uintptr_t pc)
{
    if (site->code_start)
        return site->code_start;
    uintptr_t at = pc;
    while (pc - at < PROLOGUE_LIMIT && at > site->module->low &&
           (instruction_at(at - INSTRUCTION) & 0xfffff000) != 0xd65f0000)
        at -= INSTRUCTION;
    return at;
}

struct prologue {
    uint8_t signing;
    bool scalable;
};

static struct prologue read_prologue(const struct mcx_site *site, uintptr_t pc)
{
    struct prologue prologue = {MCX_SIGNING_NONE, false};
    for (uintptr_t at = start_of_prologue(site, pc); at < pc; at += INSTRUCTION) {
        prologue.signing = (uint8_t)mcx_max(prologue.signing, signing_by(instruction_at(at)));
        prologue.scalable |= guards_scalable_state(instruction_at(at));
    }
    return prologue;
}

static uintptr_t sign(const struct mcx_callee *callee, const uintptr_t *slot, uintptr_t address)
{
    register uintptr_t x16 __asm__("x16") = (uintptr_t)(slot + 1) + callee->return_gap;
    register uintptr_t x17 __asm__("x17") = address;
    if (callee->signing == MCX_SIGNING_KEY_A)
        __asm__ volatile("hint 8" : "+r"(x17) : "r"(x16)); // pacia1716
    else if (callee->signing == MCX_SIGNING_KEY_B)
        __asm__ volatile("hint 10" : "+r"(x17) : "r"(x16)); // pacib1716
    return x17;
}

bool mcx_arch_set_return_address(const struct mcx_callee *callee, uintptr_t *slot,
                                 uintptr_t address)
{
    if (callee->signing == MCX_SIGNING_UNKNOWN)
        return false;
    *slot = sign(callee, slot, address);
    return true;
}

// The prologue's word is checked: signing the real return address must give what is in the slot.
static bool can_sign(const struct mcx_callee *callee, const uintptr_t *slot, bool have_rule)
{
    const uintptr_t highest = (UINT64_C(1) << MCX_ADDRESS_BITS) - 1;
    if (callee->signing != MCX_SIGNING_NONE &&
        (!have_rule || mcx_arch_plain_address(highest) != highest))
        return false;
    return callee->signing != MCX_SIGNING_UNKNOWN &&
           sign(callee, slot, mcx_arch_plain_address(*slot)) == *slot;
}

static bool cpu_signs(void)
{
    const uintptr_t signature_bit = UINT64_C(1) << 54;
    return mcx_arch_plain_address(signature_bit) != signature_bit;
}

bool mcx_arch_inspect_site(struct mcx_site *site, const struct mcx_registers *registers, int hook,
                           bool have_rule)
{
    struct mcx_callee *callee = site->callee;
    if (!have_rule && !mcx_arch_guess_return_address(registers, hook)) {
        callee->signing = MCX_SIGNING_UNKNOWN;
        return false;
    }
    // Compilers give a function with this hook a frame record.
    if (!have_rule)
        site->rule = (struct mcx_slot_rule){MCX_WORD, MCX_SLOT_FROM_FP};
    uintptr_t slot = mcx_slot(site->rule, registers->sp, registers->fp);
    site->usual = slot == registers->fp + MCX_WORD;

    const struct prologue prologue = read_prologue(site, registers->pc);
    callee->signing = cpu_signs() ? prologue.signing : MCX_SIGNING_NONE;
    if (can_sign(callee, (const uintptr_t *)slot, have_rule))
        return !prologue.scalable;
    callee->signing = MCX_SIGNING_UNKNOWN;
    if (!prologue.scalable)
        mcx_lose(MCX_LOSS_REDIRECTION);
    return false;
}

// The frame record may be anywhere in the frame.
bool mcx_arch_may_have_return_gap(const struct mcx_callee *callee, uintptr_t gap)
{
    return !callee->unwindable && gap <= INT32_MAX;
}

// gcc passes it as an argument, but clang does not.
uintptr_t mcx_arch_guess_return_address(const struct mcx_registers *registers, int hook)
{
    (void)hook;
    uintptr_t slot = registers->fp + MCX_WORD;
    if (slot < registers->sp || !mcx_sys_readable(slot))
        return 0;
    return mcx_arch_plain_address(*(const uintptr_t *)slot);
}

// Where the `b` or `bl` at `at` goes.
static uintptr_t branch_target(uintptr_t at)
{
    return at + (uintptr_t)(intptr_t)((int32_t)(instruction_at(at) << 6) >> 4);
}

// An `adrp` of the word's page, and an `ldr` at its offset.
static bool loads_word(uintptr_t start, uintptr_t end, uintptr_t word)
{
    bool page = false, offset = false;
    for (uintptr_t at = start; at < end; at += INSTRUCTION) {
        uint32_t code = instruction_at(at);
        int32_t pages = (int32_t)((code >> 5 << 2 | (code >> 29 & 3)) << 11) >> 11;
        page |= (code & 0x9f000000) == 0x90000000 &&
                (at >> 12) + (uintptr_t)(intptr_t)pages == word >> 12;
        offset |= code >> 22 == 0x3e5 && (code >> 10 & 0xfff) == (word & 0xfff) / MCX_WORD;
    }
    return page && offset;
}

bool mcx_arch_may_jump_through(const struct mcx_site *site, uintptr_t word)
{
    enum { PLT_START = 3 * INSTRUCTION }; // perhaps a `bti`, then the load
    const struct mcx_callee *callee = site->callee;
    for (uintptr_t at = callee->start; at < callee->end; at += INSTRUCTION) {
        uintptr_t target = instruction_at(at) >> 26 == 0x05 ? branch_target(at) : 0; // b
        if (target && mcx_may_be_plt_entry(site, target, PLT_START) &&
            loads_word(target, target + PLT_START, word))
            return true;
    }
    return loads_word(callee->start, callee->end, word);
}

uintptr_t mcx_arch_call_target(uintptr_t return_address, uintptr_t lowest)
{
    uintptr_t call = return_address - INSTRUCTION;
    if (return_address < lowest + INSTRUCTION || call % INSTRUCTION ||
        instruction_at(call) >> 26 != 0x25) // bl
        return 0;
    return branch_target(call);
}

// The vDSO has no unwind table for its `mov x8, #139; svc 0`.
bool mcx_arch_is_signal_return(uintptr_t pc)
{
    return mcx_sys_readable(pc) && instruction_at(pc) == 0xd2801168 &&
           mcx_sys_readable(pc + INSTRUCTION) && instruction_at(pc + INSTRUCTION) == 0xd4000001;
}

const void *mcx_arch_signal_context(const struct mcx_registers *registers)
{
    return (const void *)(registers->sp + sizeof(siginfo_t));
}

struct mcx_registers mcx_arch_signal_registers(const void *context)
{
    const mcontext_t *saved = &((const ucontext_t *)context)->uc_mcontext;
    return (struct mcx_registers){saved->pc, saved->sp, saved->regs[29], saved->regs[30]};
}
