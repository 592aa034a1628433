// What a port knows of its CPU: registers, signal contexts and machine code. It keeps no state, and
// is usable anywhere. doc/porting.md lists a port's files.
//
// Its cpu.h adds the inline parts, for which arch/generic/cpu.h is the pattern.
#ifndef MCX_ARCH_H
#define MCX_ARCH_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cpu.h"
#include "libmcount/arch/constants.h"

// As much of a frame's state as unwinding needs.
struct mcx_registers {
    uintptr_t pc;
    uintptr_t sp;
    uintptr_t fp;
    uintptr_t link; // the register that holds the return address, on CPUs that have one
};

// The calling convention of the C that a port's -pg hooks call first.
#ifndef MCX_ARCH_FAST_PATH
#define MCX_ARCH_FAST_PATH
#endif

#ifndef MCX_ARCH_CFA
#define MCX_ARCH_CFA __builtin_dwarf_cfa
#endif

// The registers of the calling function's caller, once the call has returned.
#define MCX_CALLER_REGISTERS()                                                                     \
    ((struct mcx_registers){mcx_arch_plain_address((uintptr_t)__builtin_return_address(0)),        \
                            (uintptr_t)MCX_ARCH_CFA(),                                             \
                            MCX_ARCH_HAS_PG ? *(uintptr_t *)__builtin_frame_address(0) : 0, 0})

// Calls `function`, which may use libc, and keeps whatever state the hooks' assembly does not
// save, errno aside, in `area`: a zeroed page.
void mcx_arch_call_saving_vectors(void (*function)(void *), void *argument, void *area);

// Calls `function` with the stack pointer at `top`, in ports that can.
void mcx_arch_call_on_stack(void (*function)(void *), void *argument, void *top);

// Saves the caller's registers on its stack, and the stack pointer in `from`. Then goes on with the
// stack that was left so at `to`, or, given a `start` that never returns, calls that on the new
// stack whose top is `to`. Only where mcx_arch_can_redirect is true.
void mcx_arch_switch_stack(void **from, void *to, void (*start)(void));

// Return addresses

// Where a frame keeps its return address, seen from a hook's call.
struct mcx_slot_rule {
    int32_t offset;
    enum { MCX_SLOT_FROM_SP, MCX_SLOT_FROM_FP, MCX_SLOT_THROUGH_FP } base;
};

static inline __attribute__((always_inline)) uintptr_t mcx_slot(struct mcx_slot_rule rule,
                                                                uintptr_t sp, uintptr_t fp)
{
    uintptr_t place = (rule.base == MCX_SLOT_FROM_SP ? sp : fp) + (uintptr_t)(intptr_t)rule.offset;
    return rule.base == MCX_SLOT_THROUGH_FP ? *(const uintptr_t *)place - MCX_WORD : place;
}

// Where the assembly takes the slot to be. May not be mapped.
static inline uintptr_t mcx_usual_slot(const struct mcx_registers *registers, int hook)
{
    return hook == MCX_HOOK_FENTRY ? registers->sp : registers->fp + MCX_WORD;
}

// How a function returns.
struct mcx_manner {
    uint32_t gap;    // from the end of its return address to the stack pointer on return
    uint8_t signing; // how it signs its return address, in the port's own terms
};

// False under a hardware shadow stack, which forbids changing a return address.
bool mcx_arch_can_redirect(void);

// Makes a call return to `address`. False if that cannot be done, which is never so if
// mcx_arch_inspect has allowed it.
bool mcx_arch_set_return_address(struct mcx_manner manner, uintptr_t *slot, uintptr_t address);

// Corrects `registers` for anything that the compiler did around a hook's call without a word in
// the unwind tables.
void mcx_arch_fix_hook_registers(struct mcx_registers *registers, int hook);

// Machine code. All that these functions are pointed at can be read.

struct mcx_range {
    uintptr_t start;
    uintptr_t end;
};

static inline bool mcx_range_holds(struct mcx_range range, uintptr_t address, size_t size)
{
    return address >= range.start && address < range.end && size <= range.end - address;
}

// A function that is calling a -pg hook.
struct mcx_inspection {
    const struct mcx_registers *registers;
    int hook;
    struct mcx_range function; // empty if it has no unwind table
    struct mcx_range segment;  // the code around it
    bool usual_slot_is_mapped;
    bool have_rule; // the unwind table has given `rule` and `manner.gap`
    bool (*rule_at)(const struct mcx_inspection *, uintptr_t pc, struct mcx_slot_rule *);
    void *module; // for `rule_at`

    // The port settles these.
    struct mcx_slot_rule rule;
    struct mcx_manner manner;
    bool usual; // the slot is where the assembly takes it to be
};

enum mcx_verdict {
    MCX_MAY_REDIRECT,
    MCX_NEEDS_ITS_RETURN, // the function would notice, or has no slot
    MCX_GUARDS_ITS_RETURN,
};

// Reads little more than the prologue.
enum mcx_verdict mcx_arch_inspect(struct mcx_inspection *site);

// Whether the function's own code loads its return address from the slot, and so would see a
// trampoline.
bool mcx_arch_reads_return_address(const struct mcx_inspection *site);

// Whether this can be the return gap of a function whose unwind table has not settled it.
bool mcx_arch_may_have_return_gap(struct mcx_range function, bool unwindable, uintptr_t gap);

// Whether the code at a return address reads that address back from the stack, once returned to.
enum { MCX_RETURN_CHECK_SIZE = 40 };
bool mcx_arch_checks_return(const uint8_t *code, size_t size);

// Where the MCX_ARCH_CALL_SIZE bytes before `return_address` go, if they are a direct call; else 0.
uintptr_t mcx_arch_call_target(const uint8_t *code, uintptr_t return_address);

// The change that makes a call do nothing, or a jump return. No later instruction moves. Other
// CPUs may be running it meanwhile, and see either.
struct mcx_patch {
    uintptr_t address;
    mcx_code_unit before;
    mcx_code_unit after;
};

// For the call that returns to `pc`, if it plainly goes to or through `targets`. False otherwise,
// and in ports that patch nothing.
bool mcx_arch_patch_call(struct mcx_range segment, uintptr_t pc, struct mcx_range targets,
                         struct mcx_patch *patch);

// Likewise for the first jump in `code` to `targets`, which becomes a return.
bool mcx_arch_patch_jump(struct mcx_range code, struct mcx_range targets, struct mcx_patch *patch);

// Signals

// Whether the code at `pc` ends a signal handler. It need not know code that has an unwind table.
typedef bool mcx_copier(void *to, uintptr_t from, size_t size);
bool mcx_arch_is_signal_return(uintptr_t pc, mcx_copier *copy_if_mapped);

// The addresses at which a signal frame keeps the interrupted code's registers, given those with
// which the handler returns. They may not be mapped. 0 stands for a register that the CPU lacks.
struct mcx_registers mcx_arch_signal_places(const struct mcx_registers *registers,
                                            mcx_copier *copy_if_mapped);

// The interrupted code's registers, from a signal handler's third argument.
struct mcx_registers mcx_arch_signal_registers(const void *context);

// What is left to see of a system call, when a signal arrives as it returns.
struct mcx_finished_call {
    long number; // -1 if the result has taken its place
    long result;
    uintptr_t arguments[4]; // where `number` is known, the first may have been lost instead
};

// False if the signal came anywhere else.
bool mcx_arch_finished_call(const void *context, mcx_copier *copy_if_mapped,
                            struct mcx_finished_call *call);

// Has the handler return to that call again, if its arguments are still there.
void mcx_arch_repeat_call(void *context, long number);

// What SA_RESTORER wants, in ports that define MCX_ARCH_NEEDS_RESTORER.
void mcx_arch_signal_return(void);

#endif
