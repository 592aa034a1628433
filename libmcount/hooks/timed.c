// The -pg hooks' side of timed.h.
#include "libmcount/hooks/timed.h"

#include "libmcount/hooks/pg.h"
#include "libmcount/records/calls.h"
#include "libmcount/track/unwind.h"

// Out of line, so that the usual case has fewer registers to save.
MCX_TIMING MCX_ARCH_FAST_PATH static struct mcx_edge *change_edge(struct mcx_arc *arc)
{
    const struct mcx_thread *thread = mcx_local.thread;
    struct mcx_edge *edge =
        mcx_table_find(thread->records.edges.table, MCX_KEY(arc, thread->stack.top->path));
    if (edge)
        arc->recent = edge;
    return edge;
}

// Only a thread that has a state can have found an arc.
MCX_TIMING MCX_ARCH_FAST_PATH bool mcx_pg_enter_quickly(struct mcx_arc *arc, uintptr_t *slot)
{
    struct mcx_thread *thread = mcx_local.thread;
    const struct mcx_frame *top = thread->stack.top;
    if (MCX_UNLIKELY(!arc->quick || (uintptr_t)slot >= top->slot))
        return false;
    struct mcx_edge *edge = arc->recent;
    if (MCX_UNLIKELY(edge->base != top->path))
        edge = change_edge(arc);
    struct mcx_frame *frame = edge ? mcx_begin_timed_call(thread, edge, (uintptr_t)slot) : NULL;
    if (MCX_UNLIKELY(!frame))
        return false;
    mcx_stack_make_top(thread, frame);
    const uintptr_t trampoline = mcx_trampoline_origin() + edge->arc->trampoline;
    if (MCX_ARCH_CALL_PUSHES)
        *slot = trampoline;
    else
        mcx_arch_set_return_address(mcx_frame_function(frame)->manner, slot, trampoline);
    return true;
}

MCX_TIMING MCX_ARCH_FAST_PATH bool mcx_pg_exit_quickly(uintptr_t slot)
{
    struct mcx_thread *thread = mcx_thread_quickly();
    if (MCX_UNLIKELY(!thread))
        return false;
    struct mcx_frame *frame = thread->stack.top;
    return (slot == frame->slot || slot == frame->slot + mcx_frame_function(frame)->manner.gap) &&
           mcx_end_timed_call(thread, frame);
}
