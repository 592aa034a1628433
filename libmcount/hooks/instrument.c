// The fast paths. Every call gets a frame, timed or not: an inlined function shows nowhere else.
#include "libmcount/hooks/instrument.h"

#include "libmcount/hooks/instrument_slow.h"
#include "libmcount/hooks/stack.h"
#include "libmcount/process.h"

#define INLINE static inline __attribute__((always_inline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// Charges a short gap to `account`, and gives the thread's own time. False if the gap is long.
INLINE bool charge_quickly(struct mcx_state *thread, struct mcx_path *account, uint64_t *own_time)
{
    if (UNLIKELY(!thread->fast_limit))
        return false;
    uint64_t now = mcx_arch_counter();
    uint64_t gap = now - thread->last;
    if (UNLIKELY(gap >= thread->fast_limit))
        return false;
    mcx_arch_add(&thread->last, gap);
    mcx_arch_add(&account->ticks.value, gap);
    *own_time = now - thread->excluded;
    return true;
}

INLINE void push(struct mcx_state *thread, struct mcx_frame *frame, struct mcx_frame *top,
                 const struct mcx_link *link, uintptr_t slot, uintptr_t from,
                 struct mcx_path *account, uint64_t start)
{
    mcx_stack_take(thread, frame, top, slot, link->path);
    frame->start = start;
    frame->account = account;
    frame->link = link;
    frame->from = from;
    mcx_stack_show(thread, frame);
}

MCX_TIMING static bool enter_timed(struct mcx_state *thread, struct mcx_link *link, uintptr_t slot,
                                   uintptr_t from)
{
    struct mcx_frame *top = thread->top;
    struct mcx_frame *frame = thread->free;
    uint64_t now;
    link->credit = 0;
    if (UNLIKELY(!frame->next || link->callee->fuel <= 0 ||
                 !charge_quickly(thread, top->account, &now)))
        return false;
    link->callee->fuel--;
    mcx_arch_add(&link->timed.value, 1);
    push(thread, frame, top, link, slot, from, link->path, now);
    return true;
}

MCX_TIMING static bool exit_timed(struct mcx_state *thread, struct mcx_frame *frame)
{
    struct mcx_path *path = frame->path;
    uint64_t now;
    if (UNLIKELY(!charge_quickly(thread, path, &now)))
        return false;
    if (UNLIKELY((int64_t)(now - frame->start) > (int64_t)path->slowest))
        path->slowest = now - frame->start;
    mcx_stack_drop(thread, frame);
    return true;
}

INLINE bool enter_quickly(uintptr_t from, struct mcx_registers caller)
{
    const struct mcx_table *table = UNLIKELY(!mcx_gate.table_offset) ? NULL : mcx_current_table;
    if (UNLIKELY(!table || !table->thread))
        return false;
    struct mcx_state *thread = table->thread;
    struct mcx_frame *top = thread->top;
    struct mcx_link *link = mcx_table_find(table, mcx_key(caller.pc, (uintptr_t)top->path));
    if (UNLIKELY(!link))
        return false;
    uintptr_t slot = mcx_slot(link->rule, caller.sp, caller.fp);
    if (UNLIKELY(top->slot - !link->inlined < slot))
        return false;
    if (UNLIKELY(--link->credit < 0))
        return enter_timed(thread, link, slot, from);

    struct mcx_frame *frame = thread->free;
    if (UNLIKELY(!frame->next || thread->jumped))
        return false;
    mcx_arch_add(&link->counted.value, 1);
    push(thread, frame, top, link, slot, from, top->account, MCX_NOT_TIMED);
    return true;
}

INLINE bool exit_quickly(uintptr_t function)
{
    struct mcx_state *thread = UNLIKELY(!mcx_gate.table_offset) ? NULL : mcx_current_table->thread;
    if (UNLIKELY(!thread))
        return false;
    struct mcx_frame *frame = thread->top;
    if (UNLIKELY(frame->path->callee->instrumented != function))
        return false;
    if (UNLIKELY(frame->start != MCX_NOT_TIMED))
        return exit_timed(thread, frame);
    if (UNLIKELY(thread->jumped))
        return false;
    mcx_stack_drop(thread, frame);
    return true;
}

MCX_COUNTING void mcountx_hook_enter(void *function, void *call_site)
{
    const struct mcx_registers caller = MCX_CALLER_REGISTERS();
    if (UNLIKELY(!enter_quickly((uintptr_t)call_site, caller)))
        mcx_instrument_enter((uintptr_t)function, (uintptr_t)call_site, caller.pc, caller.sp,
                             caller.fp);
}

#if !MCX_ARCH_HAS_PG
MCX_COUNTING void mcountx_hook_enter_from(void *function, void *call_site, uintptr_t pc,
                                          uintptr_t sp)
{
    if (UNLIKELY(!enter_quickly((uintptr_t)call_site, (struct mcx_registers){pc, sp, 0, 0})))
        mcx_instrument_enter((uintptr_t)function, (uintptr_t)call_site, pc, sp, 0);
}
#endif

MCX_COUNTING void mcountx_hook_exit(void *function, void *call_site)
{
    if (UNLIKELY(!exit_quickly((uintptr_t)function))) {
        const struct mcx_registers caller = MCX_CALLER_REGISTERS();
        mcx_instrument_exit((uintptr_t)function, (uintptr_t)call_site, caller.pc, caller.sp,
                            caller.fp);
    }
}

// For programs that have no anchor.
MCX_EXPORT_WEAK void enter_alias(void *, void *) __asm__("__cyg_profile_func_enter")
    __attribute__((alias("mcountx_hook_enter")));
MCX_EXPORT_WEAK void exit_alias(void *, void *) __asm__("__cyg_profile_func_exit")
    __attribute__((alias("mcountx_hook_exit")));
