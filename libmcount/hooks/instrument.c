// The fast paths. Every call gets a frame, timed or not: an inlined function shows nowhere else.
#include "libmcount/hooks/instrument.h"

#include "libmcount/hooks/instrument_slow.h"
#include "libmcount/hooks/timed.h"
#include "libmcount/records/calls.h"
#include "libmcount/track/unwind.h"

MCX_TIMING static bool enter_timed(struct mcx_thread *thread, struct mcx_edge *edge, uintptr_t slot,
                                   uintptr_t from)
{
    struct mcx_frame *frame = mcx_begin_timed_call(thread, edge, slot);
    if (MCX_UNLIKELY(!frame))
        return false;
    mcx_frame_fill_site(frame, edge->site, from, frame->path->stats->instrumented);
    mcx_stack_make_top(thread, frame);
    return true;
}

MCX_TIMING static bool exit_timed(struct mcx_thread *thread, struct mcx_frame *frame)
{
    return mcx_end_timed_call(thread, frame);
}

// Whether the top frame can be the caller's.
MCX_INLINE bool follows_top(const struct mcx_frame *top, const struct mcx_edge *edge,
                            uintptr_t slot)
{
    return top->slot >= slot + edge->own_frame;
}

MCX_INLINE bool enter_counted(struct mcx_thread *thread, struct mcx_frame *top,
                              struct mcx_edge *edge, uintptr_t slot, uintptr_t from,
                              uintptr_t function)
{
    struct mcx_frame *frame = thread->stack.free;
    if (MCX_UNLIKELY(!frame->next || thread->stack.jumped))
        return false;
    edge->calls_to_count--;
    mcx_arch_add(&edge->counted, 1);
    mcx_stack_take(thread, frame);
    mcx_frame_fill(frame, top, MCX_NOT_TIMED, slot, edge->path, top->timed_path);
    mcx_frame_fill_site(frame, edge->site, from, function);
    mcx_stack_make_top(thread, frame);
    return true;
}

MCX_INLINE bool enter_quickly(uintptr_t function, uintptr_t from, struct mcx_registers caller)
{
    struct mcx_thread *thread = mcx_thread_quickly();
    if (MCX_UNLIKELY(!thread))
        return false;
    struct mcx_frame *top = thread->stack.top;
    struct mcx_edge *edge =
        mcx_instrumented_edge(thread->records.instrumented_edges, caller.pc, top->path);
    if (MCX_UNLIKELY(!edge))
        return false;
    const uintptr_t slot = mcx_slot(edge->rule, caller.sp, caller.fp);
    if (MCX_UNLIKELY(!follows_top(top, edge, slot)))
        return false;
    return edge->calls_to_count > 0 ? enter_counted(thread, top, edge, slot, from, function)
                                    : enter_timed(thread, edge, slot, from);
}

MCX_INLINE void enter(void *function, void *from, struct mcx_registers caller)
{
    if (MCX_UNLIKELY(!enter_quickly((uintptr_t)function, (uintptr_t)from, caller)))
        mcx_instrument_enter((uintptr_t)function, (uintptr_t)from, caller.pc, caller.sp, caller.fp);
}

MCX_INLINE bool exit_quickly(uintptr_t function)
{
    struct mcx_thread *thread = mcx_thread_quickly();
    if (MCX_UNLIKELY(!thread))
        return false;
    struct mcx_frame *frame = thread->stack.top;
    if (frame->start != MCX_NOT_TIMED)
        return frame->path->stats->instrumented == function && exit_timed(thread, frame);
    if (MCX_UNLIKELY(frame->instrumented != function || thread->stack.jumped))
        return false;
    mcx_stack_pop_quickly(thread, frame);
    return true;
}

MCX_COUNTING void mcx_enter_instrumented(void *function, void *call_site)
{
    enter(function, call_site, MCX_CALLER_REGISTERS());
}

#if !MCX_ARCH_HAS_PG
MCX_COUNTING void mcountx_hook_enter_from(void *function, void *call_site, uintptr_t pc,
                                          uintptr_t sp)
{
    enter(function, call_site, (struct mcx_registers){pc, sp, 0, 0});
}
#endif

MCX_COUNTING void mcx_exit_instrumented(void *function, void *call_site)
{
    if (MCX_UNLIKELY(!exit_quickly((uintptr_t)function))) {
        const struct mcx_registers caller = MCX_CALLER_REGISTERS();
        mcx_instrument_exit((uintptr_t)function, (uintptr_t)call_site, caller.pc, caller.sp,
                            caller.fp);
    }
}

#if !MCX_HAS_HINTS
void mcountx_hook_enter(void *, void *) __attribute__((alias("mcx_enter_instrumented")));
void mcountx_hook_leave(void *, void *) __attribute__((alias("mcx_exit_instrumented")));

// For programs that have no anchor.
MCX_EXPORT_WEAK void enter_alias(void *, void *) __asm__("__cyg_profile_func_enter")
    __attribute__((alias("mcx_enter_instrumented")));
MCX_EXPORT_WEAK void exit_alias(void *, void *) __asm__("__cyg_profile_func_exit")
    __attribute__((alias("mcx_exit_instrumented")));
#endif
