#include "libmcount/hooks/guess.h"

#include "libmcount/base/sys.h"
#include "libmcount/hooks/sites.h"
#include "libmcount/hooks/stack.h"

// Frames at or below `slot` are dead, unless a handler on an alternate stack has interrupted them.
static void drop_dead_frames(struct mcx_state *thread, uintptr_t slot)
{
    stack_t alternate = {.ss_flags = SS_DISABLE};
    if (thread->top->slot <= slot)
        MCX_SYS(sigaltstack, NULL, &alternate);
    uintptr_t lowest = alternate.ss_flags & SS_ONSTACK ? (uintptr_t)alternate.ss_sp : 0;
    const struct mcx_frame *frame = thread->top;
    while (frame && frame->slot >= lowest && frame->slot <= slot)
        frame = mcx_stack_below(frame);
    mcx_stack_unwind_to(thread, frame ? frame : &thread->root_frame);
}

// A function that is inlined runs in its host's code.
static bool runs_in(const struct mcx_frame *frame, const struct mcx_callee *callee)
{
    return frame->link ? frame->link->site->code_start == callee->start
                       : frame->path->callee == callee;
}

void mcx_guess_caller(struct mcx_state *thread, uintptr_t return_address, uintptr_t slot)
{
    drop_dead_frames(thread, slot);
    struct mcx_callee *caller = mcx_host_at(thread, return_address - 1);
    if (!caller || return_address <= caller->start || return_address > caller->end)
        return;
    for (const struct mcx_frame *frame = thread->top; frame; frame = mcx_stack_below(frame)) {
        if (runs_in(frame, caller)) {
            mcx_stack_unwind_to(thread, frame);
            return;
        }
    }
    mcx_stack_adopt(thread, slot + MCX_WORD, caller);
}
