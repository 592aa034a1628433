#include "libmcount/code/cfi.h"

#include <limits.h>

#include "libmcount/base/sys.h"
#include "libmcount/code/rules.h"

// The DWARF operations that compilers use for realigned frames, and linkers for the PLT.
enum {
    DEREFERENCE = 0x06,
    AND = 0x1a,
    PLUS = 0x22,
    PLUS_CONSTANT,
    SHIFT_LEFT,
    AT_LEAST = 0x2a,
    LITERAL = 0x30,
    BASE_REGISTER = 0x70,
    OPERANDS = 32,
};

// Adds the pages up to `address` to those that are known to be stack, if all can be read. A guard
// page ends this, so it does not lead on to the stack of a thread that may be ending.
static bool reach(struct mcx_range *stack, uintptr_t address)
{
    enum { FURTHEST = 32 * MCX_SMALLEST_PAGE };
    const uintptr_t page = address & -(uintptr_t)MCX_SMALLEST_PAGE;
    const bool own = page == stack->end && page == ((uintptr_t)__builtin_frame_address(0) &
                                                    -(uintptr_t)MCX_SMALLEST_PAGE);
    // valgrind objects to the quicker test on a word that has never been set.
    for (char byte; page - stack->end < FURTHEST; stack->end += MCX_SMALLEST_PAGE)
        if (!own &&
            !(stack->end == page ? mcx_sys_readable(address) : mcx_sys_peek(&byte, stack->end, 1)))
            break;
    return mcx_range_holds(*stack, address, MCX_WORD);
}

bool mcx_cfi_load(struct mcx_unwinder *unwinder, uintptr_t address, uintptr_t *value)
{
    if (address % MCX_WORD || address < MCX_SMALLEST_PAGE)
        return false;
    // Another thread may be unmapping whatever is not this stack, so the kernel reads that.
    if (!reach(&unwinder->stack, address))
        return mcx_sys_peek(value, address, sizeof *value);
    *value = *(const uintptr_t *)address;
    return true;
}

static bool get_register(const struct mcx_unwinder *unwinder, int number, uintptr_t *value)
{
    const struct mcx_registers *registers = &unwinder->registers;
    if (number == MCX_ARCH_DWARF_SP)
        *value = registers->sp;
    else if (number == MCX_ARCH_DWARF_FP)
        *value = registers->fp;
    else if (number == MCX_ARCH_DWARF_PC)
        *value = registers->pc;
    else
        return false;
    return true;
}

static bool combine(int operation, uintptr_t *left, uintptr_t right)
{
    if (operation == AND)
        *left &= right;
    else if (operation == PLUS)
        *left += right;
    else if (operation == SHIFT_LEFT)
        *left <<= right % (CHAR_BIT * sizeof right);
    else if (operation == AT_LEAST)
        *left = *left >= right;
    else
        return false;
    return true;
}

// `*value` is on the stack at the start.
static MCX_NOINLINE bool evaluate(struct mcx_unwinder *unwinder, const struct mcx_fde *fde,
                                  struct mcx_rule rule, uintptr_t *value)
{
    struct mcx_cursor code = mcx_rule_expression(fde, rule);
    uintptr_t stack[5];
    uintptr_t *top = stack;
    bool good = true;
    *top = *value;
    while (good && mcx_cursor_left(&code) && top + 1 < stack + MCX_COUNT_OF(stack)) {
        int operation = (int)mcx_cursor_uint(&code, 1);
        if (operation >= LITERAL && operation < LITERAL + OPERANDS) {
            *++top = (uintptr_t)(operation - LITERAL);
        } else if (operation >= BASE_REGISTER && operation < BASE_REGISTER + OPERANDS) {
            *++top = 0;
            good = get_register(unwinder, operation - BASE_REGISTER, top);
            *top += (uintptr_t)mcx_cursor_sleb(&code);
        } else if (operation == PLUS_CONSTANT) {
            *top += (uintptr_t)mcx_cursor_uleb(&code);
        } else if (operation == DEREFERENCE) {
            good = mcx_cfi_load(unwinder, *top, top);
        } else {
            good = top > stack && combine(operation, top - 1, *top);
            top -= good;
        }
    }
    *value = *top;
    return good && !code.failed && !mcx_cursor_left(&code);
}

// Leaves `*value` alone and `*place` at 0 if the register was not saved.
static bool recover(struct mcx_unwinder *unwinder, const struct mcx_fde *fde, struct mcx_rule rule,
                    uintptr_t cfa, uintptr_t *place, uintptr_t *value)
{
    *place = 0;
    if (rule.kind == MCX_RULE_UNCHANGED || rule.kind == MCX_RULE_UNKNOWN)
        return rule.kind == MCX_RULE_UNCHANGED;
    *place = cfa;
    if (rule.kind == MCX_RULE_OFFSET)
        *place += (uintptr_t)(intptr_t)rule.number;
    else if (!evaluate(unwinder, fde, rule, place))
        return false;
    return mcx_cfi_load(unwinder, *place, value);
}

bool mcx_cfi_step(struct mcx_unwinder *unwinder, const struct mcx_fde *fde, uintptr_t pc)
{
    struct mcx_registers *registers = &unwinder->registers;
    struct mcx_rules rules;
    uintptr_t cfa = 0;
    if (!mcx_rules_at(fde, pc, &rules))
        return false;
    if (rules.cfa.kind == MCX_RULE_OFFSET && get_register(unwinder, rules.cfa.base, &cfa))
        cfa += (uintptr_t)(intptr_t)rules.cfa.number;
    else if (rules.cfa.kind != MCX_RULE_EXPRESSION || !evaluate(unwinder, fde, rules.cfa, &cfa))
        return false;

    uintptr_t return_address = registers->link;
    uintptr_t fp_place;
    if (cfa < registers->sp ||
        !recover(unwinder, fde, rules.return_address, cfa, &unwinder->slot, &return_address))
        return false;
    uintptr_t fp = registers->fp;
    // An epilogue may have popped the register without a word in the table.
    if (!recover(unwinder, fde, rules.fp, cfa, &fp_place, &fp) || fp_place < registers->sp)
        fp = registers->fp;
    *registers = (struct mcx_registers){mcx_arch_plain_address(return_address), cfa, fp, 0};
    return registers->pc != 0;
}

bool mcx_cfi_step_frameless(struct mcx_unwinder *unwinder)
{
    struct mcx_registers *registers = &unwinder->registers;
    if (MCX_ARCH_CALL_PUSHES) {
        unwinder->slot = registers->sp;
        registers->sp += MCX_WORD;
        return mcx_cfi_load(unwinder, unwinder->slot, &registers->pc);
    }
    unwinder->slot = 0;
    registers->pc = mcx_arch_plain_address(registers->link);
    registers->link = 0;
    return registers->pc != 0;
}

bool mcx_cfi_step_signal(struct mcx_unwinder *unwinder, mcx_copier *copy_code)
{
    struct mcx_registers *registers = &unwinder->registers;
    const struct mcx_registers places = mcx_arch_signal_places(registers, copy_code);
    registers->link = 0;
    return mcx_cfi_load(unwinder, places.pc, &registers->pc) &&
           mcx_cfi_load(unwinder, places.sp, &registers->sp) &&
           mcx_cfi_load(unwinder, places.fp, &registers->fp) &&
           (!places.link || mcx_cfi_load(unwinder, places.link, &registers->link));
}

bool mcx_cfi_slot_rule(const struct mcx_fde_index *index, uintptr_t pc,
                       struct mcx_frame_facts *facts)
{
    struct mcx_slot_rule *rule = &facts->rule;
    struct mcx_fde fde;
    struct mcx_rules rules;
    const bool described = mcx_fde_find(index, pc, &fde);
    facts->code = described ? (struct mcx_range){fde.start, fde.end} : (struct mcx_range){pc, pc};
    if (!described || !mcx_rules_at(&fde, pc, &rules) ||
        rules.return_address.kind != MCX_RULE_OFFSET)
        return false;
    facts->gap = (uint32_t)(-rules.return_address.number - MCX_WORD);
    int base = rules.cfa.base;
    if (rules.cfa.kind == MCX_RULE_OFFSET) {
        rule->base = base == MCX_ARCH_DWARF_FP ? MCX_SLOT_FROM_FP : MCX_SLOT_FROM_SP;
        rule->offset = rules.cfa.number + rules.return_address.number;
        return base == MCX_ARCH_DWARF_FP || base == MCX_ARCH_DWARF_SP;
    }
    if (rules.cfa.kind != MCX_RULE_EXPRESSION || rules.return_address.number != -MCX_WORD)
        return false;

    // A realigned frame keeps its CFA at an offset from the frame pointer.
    struct mcx_cursor code = mcx_rule_expression(&fde, rules.cfa);
    base = (int)mcx_cursor_uint(&code, 1) - BASE_REGISTER;
    rule->base = MCX_SLOT_THROUGH_FP;
    rule->offset = (int32_t)mcx_cursor_sleb(&code);
    return base == MCX_ARCH_DWARF_FP && mcx_cursor_uint(&code, 1) == DEREFERENCE &&
           !mcx_cursor_left(&code);
}
