#include "libmcount/track/guess.h"

#include "libmcount/base/sys.h"
#include "libmcount/track/stack.h"

// Frames at or below `slot` are dead, unless a handler on an alternate stack has interrupted them.
static void drop_dead_frames(struct mcx_thread *thread, uintptr_t slot)
{
    stack_t alternate = {.ss_flags = SS_DISABLE};
    if (thread->stack.top->slot <= slot)
        MCX_SYS(sigaltstack, NULL, &alternate);
    uintptr_t lowest = alternate.ss_flags & SS_ONSTACK ? (uintptr_t)alternate.ss_sp : 0;
    const struct mcx_frame *frame = thread->stack.top;
    while (frame && frame->slot >= lowest && frame->slot <= slot)
        frame = mcx_stack_below(frame);
    mcx_stack_unwind_to(thread, frame);
}

// A function that is inlined runs in the code of the one around it.
static bool runs_in(const struct mcx_frame *frame, const struct mcx_function *function)
{
    return frame->site ? frame->site->code_start == function->code.start
                       : mcx_frame_function(frame) == function;
}

void mcx_guess_caller(struct mcx_thread *thread, uintptr_t return_address, uintptr_t slot)
{
    drop_dead_frames(thread, slot);
    struct mcx_function *caller = mcx_function_around(return_address - 1);
    if (!caller || !mcx_range_holds(caller->code, return_address - 1, 1))
        return;
    for (const struct mcx_frame *frame = thread->stack.top; frame; frame = mcx_stack_below(frame)) {
        if (runs_in(frame, caller)) {
            mcx_stack_unwind_to(thread, frame);
            return;
        }
    }
    mcx_stack_adopt(thread, slot + MCX_WORD, caller);
}
