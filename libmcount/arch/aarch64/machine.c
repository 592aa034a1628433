// aarch64: reading machine code, and signing return addresses.
#include <ucontext.h>

#include "libmcount/arch/arch.h"

enum { INSTRUCTION = 4, PROLOGUE_LIMIT = 128 * INSTRUCTION };

#define SVC_0 0xd4000001
#define NOP 0xd503201f
#define RET 0xd65f03c0

// The top six bits of these instructions.
enum { B = 0x05, BL = 0x25 };

// The values of a function's `signing`. With either key, the modifier is the stack pointer on
// entry. An unknown way is one that the port cannot repeat.
enum { MCX_SIGNING_NONE, MCX_SIGNING_KEY_A, MCX_SIGNING_KEY_B, MCX_SIGNING_UNKNOWN };

// The trampolines' unwind table takes any bit above these to be part of a signature.
enum { MCX_ADDRESS_BITS = 48 };

// In cpu.inc.
void mcx_arch_save_vectors(void *area);
void mcx_arch_restore_vectors(const void *area);

void mcx_arch_call_saving_vectors(void (*function)(void *), void *argument, void *area)
{
    mcx_arch_save_vectors(area);
    function(argument);
    mcx_arch_restore_vectors(area);
}

bool mcx_arch_can_redirect(void)
{
    // chkfeat, which clears this bit if a guarded control stack is on.
    register uintptr_t x16 __asm__("x16") = 1;
    __asm__ volatile("hint 40" : "+r"(x16));
    return x16;
}

bool mcx_arch_checks_return(const uint8_t *code, size_t size)
{
    (void)code, (void)size;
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
static uintptr_t start_of_prologue(const struct mcx_inspection *site, uintptr_t pc)
{
    if (site->function.end > site->function.start)
        return site->function.start;
    uintptr_t at = pc;
    while (pc - at < PROLOGUE_LIMIT && at > site->segment.start &&
           (instruction_at(at - INSTRUCTION) & 0xfffff000) != 0xd65f0000)
        at -= INSTRUCTION;
    return at;
}

struct prologue {
    uint8_t signing;
    bool scalable;
};

static struct prologue read_prologue(const struct mcx_inspection *site, uintptr_t pc)
{
    struct prologue prologue = {MCX_SIGNING_NONE, false};
    for (uintptr_t at = start_of_prologue(site, pc); at < pc; at += INSTRUCTION) {
        if (signing_by(instruction_at(at)) > prologue.signing)
            prologue.signing = signing_by(instruction_at(at));
        prologue.scalable |= guards_scalable_state(instruction_at(at));
    }
    return prologue;
}

static uintptr_t sign(struct mcx_manner manner, const uintptr_t *slot, uintptr_t address)
{
    register uintptr_t x16 __asm__("x16") = (uintptr_t)(slot + 1) + manner.gap;
    register uintptr_t x17 __asm__("x17") = address;
    if (manner.signing == MCX_SIGNING_KEY_A)
        __asm__ volatile("hint 8" : "+r"(x17) : "r"(x16)); // pacia1716
    else if (manner.signing == MCX_SIGNING_KEY_B)
        __asm__ volatile("hint 10" : "+r"(x17) : "r"(x16)); // pacib1716
    return x17;
}

bool mcx_arch_set_return_address(struct mcx_manner manner, uintptr_t *slot, uintptr_t address)
{
    if (manner.signing == MCX_SIGNING_UNKNOWN)
        return false;
    *slot = sign(manner, slot, address);
    return true;
}

// The prologue's word is checked: signing the real return address must give what is in the slot.
static bool can_sign(struct mcx_manner manner, const uintptr_t *slot, bool have_rule)
{
    const uintptr_t highest = (UINT64_C(1) << MCX_ADDRESS_BITS) - 1;
    if (manner.signing != MCX_SIGNING_NONE &&
        (!have_rule || mcx_arch_plain_address(highest) != highest))
        return false;
    return manner.signing != MCX_SIGNING_UNKNOWN &&
           sign(manner, slot, mcx_arch_plain_address(*slot)) == *slot;
}

static bool cpu_signs(void)
{
    const uintptr_t signature_bit = UINT64_C(1) << 54;
    return mcx_arch_plain_address(signature_bit) != signature_bit;
}

enum mcx_verdict mcx_arch_inspect(struct mcx_inspection *site)
{
    const struct mcx_registers *registers = site->registers;
    if (!site->have_rule && !site->usual_slot_is_mapped) {
        site->manner.signing = MCX_SIGNING_UNKNOWN;
        return MCX_NEEDS_ITS_RETURN;
    }
    // Compilers give a function with this hook a frame record.
    if (!site->have_rule)
        site->rule = (struct mcx_slot_rule){MCX_WORD, MCX_SLOT_FROM_FP};
    uintptr_t slot = mcx_slot(site->rule, registers->sp, registers->fp);
    site->usual = slot == registers->fp + MCX_WORD;

    const struct prologue prologue = read_prologue(site, registers->pc);
    site->manner.signing = cpu_signs() ? prologue.signing : MCX_SIGNING_NONE;
    if (!can_sign(site->manner, (const uintptr_t *)slot, site->have_rule))
        site->manner.signing = MCX_SIGNING_UNKNOWN;
    if (prologue.scalable)
        return MCX_NEEDS_ITS_RETURN;
    return site->manner.signing == MCX_SIGNING_UNKNOWN ? MCX_GUARDS_ITS_RETURN : MCX_MAY_REDIRECT;
}

// The frame record may be anywhere in the frame.
// Compilers copy x30 before they call the hook.
bool mcx_arch_reads_return_address(const struct mcx_inspection *site)
{
    (void)site;
    return false;
}

bool mcx_arch_may_have_return_gap(struct mcx_range function, bool unwindable, uintptr_t gap)
{
    (void)function;
    return !unwindable && gap <= INT32_MAX;
}

// Where this `b` or `bl` goes from `at`.
static uintptr_t branch_target(uint32_t instruction, uintptr_t at)
{
    return at + (uintptr_t)(intptr_t)((int32_t)(instruction << 6) >> 4);
}

uintptr_t mcx_arch_call_target(const uint8_t *code, uintptr_t return_address)
{
    if (return_address % INSTRUCTION || instruction_at((uintptr_t)code) >> 26 != BL)
        return 0;
    return branch_target(instruction_at((uintptr_t)code), return_address - INSTRUCTION);
}

// The vDSO has no unwind table for its `mov x8, #139; svc 0`.
bool mcx_arch_is_signal_return(uintptr_t pc, mcx_copier *copy_if_mapped)
{
    uint32_t code[2];
    return copy_if_mapped(code, pc, sizeof code) && code[0] == 0xd2801168 && code[1] == SVC_0;
}

bool mcx_arch_finished_call(const void *context, mcx_copier *copy_if_mapped,
                            struct mcx_finished_call *call)
{
    enum { NUMBERS = 1024 };
    const mcontext_t *saved = &((const ucontext_t *)context)->uc_mcontext;
    uint32_t code;
    *call = (struct mcx_finished_call){(long)saved->regs[8],
                                       (long)saved->regs[0],
                                       {0, saved->regs[1], saved->regs[2], saved->regs[3]}};
    return saved->regs[8] < NUMBERS &&
           copy_if_mapped(&code, saved->pc - sizeof code, sizeof code) && code == SVC_0;
}

// The result has replaced the first argument.
void mcx_arch_repeat_call(void *context, long number)
{
    (void)context, (void)number;
}

struct mcx_registers mcx_arch_signal_places(const struct mcx_registers *registers,
                                            mcx_copier *copy_if_mapped)
{
    const uintptr_t saved = registers->sp + sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext);
    (void)copy_if_mapped;
    return (struct mcx_registers){
        saved + offsetof(mcontext_t, pc), saved + offsetof(mcontext_t, sp),
        saved + offsetof(mcontext_t, regs[29]), saved + offsetof(mcontext_t, regs[30])};
}

struct mcx_registers mcx_arch_signal_registers(const void *context)
{
    const mcontext_t *saved = &((const ucontext_t *)context)->uc_mcontext;
    return (struct mcx_registers){saved->pc, saved->sp, saved->regs[29], saved->regs[30]};
}

// The architecture lets `b`, `bl` and `nop` replace each other while other CPUs run them.
bool mcx_arch_patch_call(struct mcx_range segment, uintptr_t pc, struct mcx_range targets,
                         struct mcx_patch *patch)
{
    const uintptr_t at = pc - INSTRUCTION;
    if (!mcx_range_holds(segment, at, INSTRUCTION))
        return false;
    *patch = (struct mcx_patch){at, instruction_at(at), NOP};
    return patch->before == NOP ||
           (patch->before >> 26 == BL &&
            mcx_range_holds(targets, branch_target(patch->before, at), INSTRUCTION));
}

// It does not allow that of `ret`, so the jump goes to the one that ends MCX_ARCH_JUMP.
bool mcx_arch_patch_jump(struct mcx_range code, struct mcx_range targets, struct mcx_patch *patch)
{
    enum { TO_RETURN = 4 * INSTRUCTION };
    for (uintptr_t at = code.start; at < code.end; at += INSTRUCTION) {
        const uint32_t jump = instruction_at(at);
        const uintptr_t target = branch_target(jump, at);
        if (jump >> 26 == B && mcx_range_holds(targets, target, TO_RETURN + INSTRUCTION) &&
            instruction_at(target + TO_RETURN) == RET) {
            *patch =
                (struct mcx_patch){at, jump, B << 26 | (jump + TO_RETURN / INSTRUCTION) << 6 >> 6};
            return true;
        }
    }
    return false;
}
