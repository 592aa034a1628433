// Steps from a frame to its caller's by the unwind tables, which may be wrong: it never faults.
// Usable from hooks and signal handlers.
#ifndef MCX_CFI_H
#define MCX_CFI_H

#include "libmcount/arch/arch.h"
#include "libmcount/code/fde.h"

struct mcx_unwinder {
    struct mcx_registers registers;
    uintptr_t slot;         // where the last step found the return address, or 0 if in a register
    struct mcx_range stack; // the pages from the first stack pointer up that have proved readable
};

static inline struct mcx_unwinder mcx_unwinder_at(const struct mcx_registers *registers)
{
    const uintptr_t page = registers->sp & -(uintptr_t)MCX_SMALLEST_PAGE;
    return (struct mcx_unwinder){.registers = *registers, .stack = {page, page}};
}

// Reads the word at any address, if it is there. A walk reads the program's data in no other way.
bool mcx_cfi_load(struct mcx_unwinder *unwinder, uintptr_t address, uintptr_t *value);

// `pc` is the address to look up: inside the call, unless the frame was interrupted.
bool mcx_cfi_step(struct mcx_unwinder *unwinder, const struct mcx_fde *fde, uintptr_t pc);

// The step for code that has not touched the stack since it was called, as in a PLT.
bool mcx_cfi_step_frameless(struct mcx_unwinder *unwinder);

// The step from a signal trampoline to the code that was interrupted.
bool mcx_cfi_step_signal(struct mcx_unwinder *unwinder, mcx_copier *copy_code);

// What the unwind table says of the code at one address.
struct mcx_frame_facts {
    struct mcx_range code;     // empty if it says nothing
    struct mcx_slot_rule rule; // for the return address
    uint32_t gap;              // how far below the CFA that ends
};

// False, with only `code` filled in, if the return address takes more than such a rule.
bool mcx_cfi_slot_rule(const struct mcx_fde_index *index, uintptr_t pc,
                       struct mcx_frame_facts *facts);

#endif
