#include "libmcount/hooks/stack.h"

#include "libmcount/base/sys.h"
#include "libmcount/clock.h"
#include "libmcount/hooks/paths.h"
#include "libmcount/hooks/stubs.h"
#include "libmcount/timer.h"
#include "libmcount/unwind/cfi.h"

enum { FIRST_FRAMES = 32, MOST_FRAMES_AT_ONCE = 4096, MOST_FOREIGN_FRAMES = 256 };
enum { SHORT_STAY_NS = 50000, JUMPS_PER_CHECK = 61, NEARBY = 1 << 20 };

// Frames never move, as a hook that a signal has interrupted may be holding one.
static bool extend(struct mcx_state *thread, struct mcx_frame *last)
{
    size_t count = (size_t)mcx_min(mcx_max(last->depth, FIRST_FRAMES), MOST_FRAMES_AT_ONCE);
    struct mcx_frame *frames;
    if (!MCX_NEW_ARRAY(&thread->arena, frames, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        frames[i].path = frames[i].account = &thread->root;
        frames[i].caller = &thread->root_frame;
        frames[i].next = i + 1 < count ? &frames[i + 1] : NULL;
        frames[i].depth = last->depth + i + 1;
    }
    MCX_SWAP_IF(last->next, NULL, frames);
    return true;
}

bool mcx_stack_create(struct mcx_state *thread)
{
    struct mcx_frame *root = &thread->root_frame;
    root->slot = UINTPTR_MAX;
    root->path = root->account = &thread->root;
    thread->top = root->caller = root;
    if (!extend(thread, root))
        return false;
    thread->free = root->next;
    return true;
}

void mcx_stack_clear(struct mcx_state *thread)
{
    mcx_stack_unwind_to(thread, &thread->root_frame);
    mcx_stack_land(thread, &thread->root);
}

bool mcx_stack_push(struct mcx_state *thread, uintptr_t slot, struct mcx_path *path, bool timed,
                    const struct mcx_link *link, uintptr_t from)
{
    struct mcx_frame *caller = thread->top;
    struct mcx_frame *frame = thread->free;
    if (!frame->next && !extend(thread, frame))
        return false;
    mcx_stack_take(thread, frame, caller, slot, path);
    frame->start = timed ? mcx_clock_now(thread) : MCX_NOT_TIMED;
    frame->account = timed ? path : caller->account;
    frame->link = link;
    frame->from = from;
    mcx_stack_show(thread, frame);
    return true;
}

// A handler that switches fibers in the middle of a hook could tie the frames in a loop.
struct mcx_frame *mcx_stack_below(const struct mcx_frame *frame)
{
    return frame->caller->depth < frame->depth ? frame->caller : NULL;
}

struct mcx_frame *mcx_stack_find(const struct mcx_state *thread, uintptr_t slot, size_t most_deeper)
{
    // Slots rise towards the root, except where a fiber or a signal handler has its own stack.
    size_t most_shallower = MOST_FOREIGN_FRAMES;
    struct mcx_frame *frame = thread->top;
    for (; frame && frame->slot != slot; frame = mcx_stack_below(frame))
        if ((frame->slot < slot ? most_deeper-- : most_shallower--) == 0)
            return NULL;
    return frame;
}

static void pop(struct mcx_state *thread)
{
    struct mcx_frame *frame = thread->top;
    if (frame == &thread->root_frame)
        return;
    struct mcx_path *path = frame->path;
    uint64_t end = mcx_clock_now(thread) - thread->since_jump.value;
    path->slowest = mcx_max(path->slowest, mcx_excess(end, frame->start));
    if (!mcx_stack_below(frame))
        frame->caller = &thread->root_frame;
    mcx_stack_drop(thread, frame);
}

void mcx_stack_unwind_to(struct mcx_state *thread, const struct mcx_frame *frame)
{
    if (thread->top != frame)
        mcx_clock_doubt(thread);
    while (thread->top->depth > frame->depth)
        pop(thread);
}

void mcx_stack_adopt(struct mcx_state *thread, uintptr_t slot, struct mcx_callee *callee)
{
    struct mcx_path *path = mcx_path_to(thread, thread->top->path, callee);
    mcx_clock_doubt(thread);
    if (path && mcx_stack_push(thread, MCX_UNKNOWN_CALLER, &thread->root, false, NULL, 0))
        mcx_stack_push(thread, slot, path, true, NULL, 0);
}

void mcx_stack_leave(struct mcx_state *thread, struct mcx_frame *frame)
{
    mcx_stack_unwind_to(thread, frame);
    mcx_stack_land(thread, frame->account);
    pop(thread);
}

struct mcx_path *mcx_stack_locate(struct mcx_state *thread, const struct mcx_registers *registers,
                                  enum mcx_trace_start start, uintptr_t slot)
{
    // The list is too large for the program's stack. A signal handler's hooks get another one.
    struct mcx_callee **callees = thread->traces[thread->tracing++ % MCX_COUNT_OF(thread->traces)];
    struct mcx_trace trace = {callees, MCX_LONGEST_TRACE, 0, NULL, NULL, 0};
    mcx_trace(thread, registers, start, &trace, NULL);
    if (trace.frame) {
        mcx_stack_unwind_to(thread, trace.frame);
    } else {
        const struct mcx_frame *frame = thread->top;
        while (frame && frame->slot <= mcx_max(slot, trace.stranger_slot))
            frame = mcx_stack_below(frame);
        mcx_stack_unwind_to(thread, frame ? frame : &thread->root_frame);
    }
    if (trace.stranger)
        mcx_stack_adopt(thread, trace.stranger_slot, trace.stranger);
    struct mcx_path *path = mcx_trace_path(thread, thread->top->path, &trace);
    thread->tracing--;
    return path;
}

void mcx_stack_land(struct mcx_state *thread, struct mcx_path *account)
{
    if (!thread->jumped)
        return;
    thread->jumped = thread->by_longjmp = false;
    MCX_SIGNAL_FENCE();
    uint64_t ticks = thread->since_jump.value;
    mcx_arch_add(&thread->since_jump.value, -ticks);
    mcx_arch_add(&account->ticks.value, ticks);
    mcx_clock_set_fast_limit(thread);
}

void mcx_stack_land_on_top(struct mcx_state *thread)
{
    // No function that calls setjmp is inlined, so a longjmp has left those that are.
    const struct mcx_frame *frame = thread->top;
    while (thread->by_longjmp && mcx_stack_below(frame) && frame->caller->slot == frame->slot)
        frame = frame->caller;
    mcx_stack_unwind_to(thread, frame);
    mcx_stack_land(thread, frame->account);
}

void mcx_stack_jump(struct mcx_state *thread)
{
    mcx_stack_land(thread, thread->top->account);
    thread->jumped = true;
    mcx_clock_set_fast_limit(thread);
}

// Interpreters jump very often, among counted frames that are slow to walk. While little time is at
// stake, it is enough that the top frame's stub is still in place, a short way up this stack.
static bool top_seems_live(struct mcx_state *thread, uintptr_t sp)
{
    const uintptr_t slot = thread->top->slot;
    return thread->since_jump.value < mcx_ticks_from_ns(SHORT_STAY_NS) &&
           ++thread->unchecked_jumps % JUMPS_PER_CHECK && slot - sp < NEARBY &&
           (slot / MCX_SMALLEST_PAGE == sp / MCX_SMALLEST_PAGE || mcx_sys_readable(slot)) &&
           mcx_is_stub(mcx_arch_plain_address(*(const uintptr_t *)slot));
}

void mcx_stack_leap(struct mcx_state *thread, const struct mcx_registers *registers,
                    bool same_stack)
{
    mcx_clock_charge(thread);
    if (thread->jumped && !(same_stack && top_seems_live(thread, registers->sp)))
        mcx_stack_catch_up(thread, registers);
    mcx_stack_jump(thread);
    thread->by_longjmp = same_stack;
    mcx_clock_discount(thread);
}

void mcx_stack_catch_up(struct mcx_state *thread, const struct mcx_registers *registers)
{
    if (!thread->jumped)
        return;
    struct mcx_registers caller = *registers;
    if (mcx_is_stub(caller.pc))
        caller.pc = mcx_stub_target(caller.pc);
    mcx_stack_locate(thread, &caller, MCX_FROM_RETURN, caller.sp - 1);
    mcx_stack_land_on_top(thread);
}

void mcx_stack_leave_stranger(struct mcx_state *thread, const struct mcx_registers *registers,
                              enum mcx_trace_start start, struct mcx_callee *callee)
{
    mcx_clock_doubt(thread);
    struct mcx_path *caller = mcx_stack_locate(thread, registers, start, registers->sp - 1);
    struct mcx_path *path = thread->jumped && callee ? mcx_path_to(thread, caller, callee) : NULL;
    mcx_stack_land(thread, path ? path : thread->top->account);
}
