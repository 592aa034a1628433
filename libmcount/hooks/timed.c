// The -pg hooks' side of timed.h.
#include "libmcount/hooks/timed.h"

#include "libmcount/hooks/pg.h"
#include "libmcount/records/calls.h"
#include "libmcount/track/trace.h"

// Out of line, so that the usual case has fewer registers to save.
MCX_TIMING MCX_ARCH_FAST_PATH static struct mcx_link *change_link(struct mcx_arc *arc)
{
    const struct mcx_thread *thread = mcx_local.thread;
    struct mcx_link *link =
        mcx_table_find(thread->records.links.table, MCX_KEY(arc, thread->stack.top->path));
    if (link)
        arc->recent = link;
    return link;
}

// Only a thread that has a state can have found an arc.
MCX_TIMING MCX_ARCH_FAST_PATH bool mcx_pg_enter_quickly(struct mcx_arc *arc, uintptr_t *slot)
{
    struct mcx_thread *thread = mcx_local.thread;
    const struct mcx_frame *top = thread->stack.top;
    if (MCX_UNLIKELY(!arc->quick || (uintptr_t)slot >= top->slot))
        return false;
    struct mcx_link *link = arc->recent;
    if (MCX_UNLIKELY(link->base != top->path))
        link = change_link(arc);
    struct mcx_frame *frame = link ? mcx_begin_timed_call(thread, link, (uintptr_t)slot) : NULL;
    if (MCX_UNLIKELY(!frame))
        return false;
    mcx_stack_make_top(thread, frame);
    const uintptr_t stub = mcx_stub_origin() + link->arc->stub;
    if (MCX_ARCH_CALL_PUSHES)
        *slot = stub;
    else
        mcx_arch_set_return_address(mcx_frame_function(frame)->manner, slot, stub);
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
