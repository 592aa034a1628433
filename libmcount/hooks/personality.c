// The trampolines' personality routine: an exception or a cancellation is passing through a timed
// call.
#include <unwind.h>

#include "libmcount/code/cfi.h"
#include "libmcount/code/modules.h"
#include "libmcount/track/local.h"
#include "libmcount/track/stack.h"

int mcx_trampoline_personality(int version, int actions, uint64_t kind, void *exception,
                               void *context);

// libgcc can throw through a trampoline. libunwind would write a handler's address to where it
// found the trampoline's target, and LLVM's would take the trampoline's frame for the handler's.
// They may have no symbols, but the second word of their context points at their own static data.
// In libgcc's, that word is 0 or the place of a register, further up this stack.
static bool needs_help(const uintptr_t *context, uintptr_t unwinder_pc)
{
    const struct mcx_module *module = context[1] ? mcx_module_at(unwinder_pc) : NULL;
    return module && mcx_range_holds(module->range, context[1], 1) &&
           !(mcx_range_holds(module->range, (uintptr_t)context, 1) &&
             context[1] > (uintptr_t)__builtin_frame_address(0));
}

// The search for a handler has got past the call, so that will never return. With its real return
// address back in place, the second pass finds no trampoline there. The frame's pc and stack
// pointer are among the context's first words, and a pair that fits by chance only leaves a call
// untimed.
static void remove_trampoline(const uintptr_t *context)
{
    enum { WORDS = 40 };
    struct mcx_unwinder reader = mcx_unwinder_at(&(struct mcx_registers){.sp = (uintptr_t)context});
    for (const uintptr_t *pc = context; pc < context + WORDS; pc++) {
        const uintptr_t trampoline = mcx_arch_plain_address(*pc);
        if (!mcx_is_trampoline(trampoline) || !mcx_trampoline_target(trampoline))
            continue;
        const struct mcx_manner manner = mcx_trampoline_function(trampoline)->manner;
        for (const uintptr_t *sp = context; sp < context + WORDS; sp++) {
            const uintptr_t slot = *sp - MCX_WORD - (MCX_ARCH_CALL_PUSHES ? 0 : manner.gap);
            uintptr_t found;
            if (slot != (uintptr_t)pc && mcx_cfi_load(&reader, slot, &found) &&
                mcx_arch_plain_address(found) == trampoline)
                mcx_arch_set_return_address(manner, (uintptr_t *)slot,
                                            mcx_trampoline_target(trampoline));
        }
    }
}

int mcx_trampoline_personality(int version, int actions, uint64_t kind, void *exception,
                               void *context)
{
    (void)version, (void)kind, (void)exception;
    const uintptr_t caller = mcx_arch_plain_address((uintptr_t)__builtin_return_address(0));
    const bool helping = actions & _UA_SEARCH_PHASE && needs_help(context, caller);
    if (helping)
        remove_trampoline(context);
    struct mcx_thread *thread = mcx_thread_peek();
    if (thread && (helping || actions & _UA_CLEANUP_PHASE)) {
        mcx_stack_charge(thread);
        mcx_stack_jump(thread, false);
    }
    return _URC_CONTINUE_UNWIND;
}
