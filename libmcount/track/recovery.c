#include "libmcount/track/recovery.h"

#include "libmcount/base/sys.h"
#include "libmcount/base/timer.h"
#include "libmcount/base/tuning.h"
#include "libmcount/records/paths.h"
#include "libmcount/track/budget.h"
#include "libmcount/track/stack.h"
#include "libmcount/track/unwind_cache.h"

enum { NEARBY = 1 << 20 };

// Needs `backtraces_in_use` lowered afterwards.
static struct mcx_backtrace lend_backtrace(struct mcx_recovery *recovery)
{
    return (struct mcx_backtrace){.functions =
                                      recovery->backtraces[recovery->backtraces_in_use++ %
                                                           MCX_COUNT_OF(recovery->backtraces)],
                                  .capacity = MCX_LONGEST_BACKTRACE};
}

struct mcx_path *mcx_recovery_find_path(struct mcx_thread *thread,
                                        const struct mcx_registers *registers)
{
    struct mcx_path *path = mcx_unwind_cache_find(thread, registers);
    if (path)
        return path;
    struct mcx_recovery *recovery = MCX_OWN(thread, recovery);
    struct mcx_backtrace backtrace = lend_backtrace(recovery);
    backtrace.trail = mcx_unwind_cache_take(thread, registers);
    mcx_unwind(thread, registers, MCX_FROM_RETURN, &backtrace, NULL);
    const struct mcx_frame *frame = backtrace.frame ? backtrace.frame : thread->stack.top;
    path = mcx_backtrace_path(&thread->records, frame->path, &backtrace);
    if (backtrace.trail && frame == thread->stack.top)
        MCX_STORE(backtrace.trail->path, path);
    recovery->backtraces_in_use--;
    return path;
}

struct mcx_path *mcx_recover(struct mcx_thread *thread, const struct mcx_registers *registers,
                             enum mcx_unwind_start start, uintptr_t slot)
{
    struct mcx_recovery *recovery = MCX_OWN(thread, recovery);
    struct mcx_backtrace backtrace = lend_backtrace(recovery);
    mcx_unwind(thread, registers, start, &backtrace, NULL);
    mcx_budget_note_unwind(thread);
    if (backtrace.frame) {
        mcx_stack_unwind_to(thread, backtrace.frame);
    } else {
        const struct mcx_frame *frame = thread->stack.top;
        while (frame && frame->slot <= mcx_max(slot, backtrace.untracked_slot))
            frame = mcx_stack_below(frame);
        mcx_stack_unwind_to(thread, frame);
    }
    if (backtrace.untracked)
        mcx_stack_adopt(thread, backtrace.untracked_slot, backtrace.untracked);
    struct mcx_path *path =
        mcx_backtrace_path(&thread->records, thread->stack.top->path, &backtrace);
    recovery->backtraces_in_use--;
    return path;
}

void mcx_recover_from_jump(struct mcx_thread *thread, const struct mcx_registers *registers)
{
    if (!thread->stack.jumped)
        return;
    struct mcx_registers caller = *registers;
    caller.pc = mcx_real_return(caller.pc);
    mcx_recover(thread, &caller, MCX_FROM_RETURN, caller.sp - 1);
    mcx_stack_land_on_top(thread);
}

// Interpreters jump very often, among counted frames that are slow to walk. While little time is at
// stake, it is enough that the top frame's trampoline is still in place, a short way up this stack.
static bool top_seems_live(struct mcx_thread *thread, uintptr_t sp)
{
    const uintptr_t slot = thread->stack.top->slot;
    return thread->stack.since_jump < mcx_ticks_from_ns(MCX_SHORT_STAY_NS) &&
           ++MCX_OWN(thread, recovery)->unchecked_jumps % MCX_JUMPS_PER_UNWIND &&
           slot - sp < NEARBY &&
           (slot / MCX_SMALLEST_PAGE == sp / MCX_SMALLEST_PAGE || mcx_sys_readable(slot)) &&
           mcx_is_trampoline(mcx_arch_plain_address(*(const uintptr_t *)slot));
}

void mcx_recovery_expect_jump(struct mcx_thread *thread, const struct mcx_registers *registers,
                              bool same_stack)
{
    mcx_stack_charge(thread);
    if (thread->stack.jumped && !(same_stack && top_seems_live(thread, registers->sp)))
        mcx_recover_from_jump(thread, registers);
    mcx_stack_jump(thread, same_stack);
    mcx_stack_discount(thread);
}

void mcx_recover_untracked(struct mcx_thread *thread, const struct mcx_registers *registers,
                           enum mcx_unwind_start start, struct mcx_function *function)
{
    mcx_stack_doubt(thread);
    struct mcx_path *caller = mcx_recover(thread, registers, start, registers->sp - 1);
    struct mcx_path *path =
        thread->stack.jumped && function ? mcx_path_to(&thread->records, caller, function) : NULL;
    mcx_stack_land(thread, path ? path : thread->stack.top->timed_path);
}
