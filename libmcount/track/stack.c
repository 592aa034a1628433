#include "libmcount/track/stack.h"

#include "libmcount/base/options.h"
#include "libmcount/base/timer.h"
#include "libmcount/records/paths.h"
#include "libmcount/track/budget.h"
#include "libmcount/track/clock.h"
#include "libmcount/track/extremes.h"
#include "libmcount/track/pulse.h"
#include "libmcount/track/waiting.h"

enum { FIRST_FRAMES = 32, MOST_FRAMES_AT_ONCE = 4096, MOST_FOREIGN_FRAMES = 256 };

// Frames never move, as a hook that a signal has interrupted may be holding one.
static bool extend(struct mcx_thread *thread, struct mcx_frame *last)
{
    size_t count = (size_t)mcx_min(mcx_max(last->depth, FIRST_FRAMES), MOST_FRAMES_AT_ONCE);
    struct mcx_frame *frames;
    if (!MCX_NEW_ARRAY(&thread->records.arena, frames, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        frames[i].path = frames[i].timed_path = thread->records.root;
        frames[i].caller = &MCX_OWN(thread, stack)->root;
        frames[i].next = i + 1 < count ? &frames[i + 1] : NULL;
        frames[i].depth = last->depth + i + 1;
    }
    MCX_SWAP_IF(last->next, NULL, frames);
    return true;
}

bool mcx_stack_create(struct mcx_thread *thread)
{
    struct mcx_stack *stack = MCX_OWN(thread, stack);
    struct mcx_frame *root = &stack->root;
    root->slot = UINTPTR_MAX;
    root->path = root->timed_path = thread->records.root;
    stack->top = root->caller = root;
    if (!extend(thread, root))
        return false;
    stack->free = root->next;
    return true;
}

void mcx_stack_clear(struct mcx_thread *thread)
{
    mcx_stack_unwind_to(thread, NULL);
    mcx_stack_land(thread, thread->records.root);
}

static uint64_t start_of(const struct mcx_frame *frame)
{
    return frame->start & ~MCX_ENDS_OTHERS;
}

static void check_frame(const struct mcx_thread *thread, const struct mcx_frame *frame,
                        const struct mcx_frame *caller)
{
    const bool timed __attribute__((unused)) = frame->start != MCX_NOT_TIMED;
    MCX_CHECK(caller->depth < frame->depth);
    MCX_CHECK(frame->path == mcx_path_numbered(&thread->records, frame->path->number));
    MCX_CHECK(frame->timed_path == (timed ? frame->path : caller->timed_path));
    // A call lies within its caller's, and began in the past. A counter may be made to jump.
    MCX_CHECK(!timed || caller->start == MCX_NOT_TIMED ||
              start_of(caller) <= start_of(frame) + mcx_ticks_from_ns(1000) ||
              thread->clock.last < start_of(caller));
}

// The fast paths check nothing, so each slow path looks over the frames that they have left on top.
static void check_top_frames(const struct mcx_thread *thread)
{
    enum { FRAMES = 8 };
    const uint64_t last = MCX_LOAD(thread->clock.last);
    const struct mcx_frame *frame = thread->stack.top;
    for (int i = 0; i < FRAMES; i++, frame = frame->caller) {
        const struct mcx_frame copy = *frame, caller = *copy.caller;
        const size_t free_depth __attribute__((unused)) = thread->stack.free->depth;
        MCX_SIGNAL_FENCE();
        // After a jump these frames may be dead, and a signal handler's hooks may have reused them.
        if (thread->clock.last != last)
            return;
        MCX_CHECK(free_depth > copy.depth);
        if (frame == &thread->stack.root)
            return;
        check_frame(thread, &copy, &caller);
    }
}

static uint64_t charge(struct mcx_thread *thread, bool settle)
{
    struct mcx_stack *stack = MCX_OWN(thread, stack);
    if (stack->top->slot == MCX_UNKNOWN_CALLER && !stack->jumped)
        mcx_stack_jump(thread, false);
    uint64_t gap = mcx_clock_charge(
        thread, stack->jumped ? &stack->since_jump : &stack->top->timed_path->ticks, settle);
    mcx_extremes_catch_up(thread);
    if (!stack->jumped)
        mcx_waiting_catch_up(thread);
    if (MCX_CHECKS)
        check_top_frames(thread);
    return gap;
}

void mcx_stack_charge(struct mcx_thread *thread)
{
    struct mcx_stack *stack = MCX_OWN(thread, stack);
    const uint64_t earlier = thread->clock.last == stack->resumed_at ? stack->last_gap : 0;
    stack->last_gap = earlier + charge(thread, false);
}

void mcx_stack_settle(struct mcx_thread *thread)
{
    charge(thread, true);
}

void mcx_stack_discount(struct mcx_thread *thread)
{
    const uint64_t waited = thread->clock.waited;
    mcx_clock_discount(thread);
    if (thread->clock.waited != waited)
        mcx_waiting_give_own(thread, thread->clock.waited - waited);
    MCX_OWN(thread, stack)->last_gap = 0;
    mcx_extremes_catch_up(thread);
    if (!thread->stack.jumped)
        mcx_waiting_catch_up(thread);
}

void mcx_stack_finish(struct mcx_thread *thread)
{
    mcx_pulse(thread);
    mcx_stack_discount(thread);
}

void mcx_stack_finish_hook(struct mcx_thread *thread)
{
    const uint64_t before = thread->clock.overhead;
    mcx_stack_finish(thread);
    mcx_budget_pay_slow_path(thread, thread->clock.overhead - before);
}

void mcx_stack_resume(struct mcx_thread *thread)
{
    struct mcx_stack *stack = MCX_OWN(thread, stack);
    const uint64_t gap = stack->last_gap;
    mcx_stack_finish(thread);
    stack->last_gap = gap;
    stack->resumed_at = thread->clock.last;
}

void mcx_stack_doubt(struct mcx_thread *thread)
{
    struct mcx_stack *stack = MCX_OWN(thread, stack);
    // Samples show where the time really went.
    if (!stack->jumped && !thread->records.being_sampled)
        mcx_arch_add(&stack->doubtful, stack->last_gap);
    stack->last_gap = 0;
}

bool mcx_stack_push(struct mcx_thread *thread, uintptr_t slot, struct mcx_path *path, bool timed,
                    const struct mcx_site *site, uintptr_t from)
{
    struct mcx_frame *caller = thread->stack.top;
    struct mcx_frame *frame = thread->stack.free;
    if (!frame->next && !extend(thread, frame))
        return false;
    mcx_stack_take(thread, frame);
    mcx_frame_fill(frame, caller, timed ? thread->clock.last : MCX_NOT_TIMED, slot, path,
                   timed ? path : caller->timed_path);
    mcx_frame_fill_site(frame, site, from, path->stats->instrumented);
    mcx_stack_make_top(thread, frame);
    return true;
}

struct mcx_frame *mcx_stack_find(const struct mcx_thread *thread, uintptr_t slot,
                                 size_t most_deeper)
{
    // Slots rise towards the root, except where a fiber or a signal handler has its own stack.
    size_t most_shallower = MOST_FOREIGN_FRAMES;
    struct mcx_frame *frame = thread->stack.top;
    for (; frame && frame->slot != slot; frame = mcx_stack_below(frame))
        if ((frame->slot < slot ? most_deeper-- : most_shallower--) == 0)
            return NULL;
    return frame;
}

static void pop(struct mcx_thread *thread)
{
    struct mcx_stack *stack = MCX_OWN(thread, stack);
    struct mcx_frame *frame = stack->top;
    if (frame == &stack->root)
        return;
    if (mcx_is_team_frame(frame))
        frame->from = 0;
    else if (frame->start != MCX_NOT_TIMED)
        mcx_extremes_note_call(
            thread, frame, thread->clock.last - (mcx_counting_events() ? 0 : stack->since_jump));
    if (!mcx_stack_below(frame))
        frame->caller = &stack->root;
    // So that the function's next call ends here too.
    if (frame->caller == &stack->root && mcx_pulse_note_outermost())
        frame->path->stats->notable = 0;
    mcx_stack_pop_quickly(thread, frame);
}

void mcx_stack_unwind_to(struct mcx_thread *thread, const struct mcx_frame *frame)
{
    frame = frame ? frame : &thread->stack.root;
    if (thread->stack.top != frame)
        mcx_stack_doubt(thread);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): there is always the root
    while (thread->stack.top->depth > frame->depth)
        pop(thread);
}

void mcx_stack_drop_unhooked(struct mcx_thread *thread)
{
    while (mcx_frame_is_unhooked(thread->stack.top))
        pop(thread);
}

void mcx_stack_leave(struct mcx_thread *thread, struct mcx_frame *frame)
{
    mcx_stack_unwind_to(thread, frame);
    mcx_stack_land(thread, frame->timed_path);
    pop(thread);
}

struct mcx_frame *mcx_stack_frame_for(const struct mcx_thread *thread, uintptr_t slot,
                                      uintptr_t gap)
{
    struct mcx_frame *frame = thread->stack.top;
    while (frame && frame->slot != slot &&
           frame->slot + mcx_frame_function(frame)->manner.gap != slot + gap)
        frame = mcx_stack_below(frame);
    return frame;
}

bool mcx_stack_leave_slot(struct mcx_thread *thread, uintptr_t slot, uintptr_t gap)
{
    struct mcx_frame *frame = mcx_stack_frame_for(thread, slot, gap);
    if (frame)
        mcx_stack_leave(thread, frame);
    return frame;
}

void mcx_stack_leave_by_jump(struct mcx_thread *thread, struct mcx_frame *frame)
{
    mcx_stack_unwind_to(thread, frame);
    mcx_stack_land(thread, frame->timed_path);
    if (thread->stack.top != frame || frame->start == MCX_NOT_TIMED || !mcx_stack_below(frame)) {
        pop(thread);
        return;
    }
    mcx_extremes_note_jump(thread, frame);
    mcx_stack_pop_quickly(thread, frame);
}

void mcx_stack_join(struct mcx_thread *thread, size_t depth)
{
    struct mcx_frame *frame = thread->stack.top;
    if (frame->depth < depth || frame->start == MCX_NOT_TIMED)
        mcx_extremes_end_jumpers(thread, depth, thread->clock.last);
    else if (mcx_extremes_await_call(thread, frame->depth))
        frame->start |= MCX_ENDS_OTHERS;
}

void mcx_stack_adopt(struct mcx_thread *thread, uintptr_t slot, struct mcx_function *function)
{
    struct mcx_path *path = mcx_path_to(&thread->records, thread->stack.top->path, function);
    mcx_stack_doubt(thread);
    if (path && mcx_stack_push(thread, MCX_UNKNOWN_CALLER, thread->records.root, false, NULL, 0))
        mcx_stack_push(thread, slot, path, true, NULL, 0);
}

void mcx_stack_jump(struct mcx_thread *thread, bool by_longjmp)
{
    struct mcx_stack *stack = MCX_OWN(thread, stack);
    mcx_stack_land(thread, stack->top->timed_path);
    mcx_waiting_in_call(thread, NULL, 0, NULL);
    stack->jumped = true;
    stack->by_longjmp = by_longjmp;
    mcx_clock_hold(thread, true);
}

void mcx_stack_land(struct mcx_thread *thread, struct mcx_path *timed_path)
{
    struct mcx_stack *stack = MCX_OWN(thread, stack);
    if (!stack->jumped)
        return;
    stack->jumped = stack->by_longjmp = false;
    MCX_SIGNAL_FENCE();
    uint64_t ticks = stack->since_jump;
    mcx_arch_add(&stack->since_jump, -ticks);
    mcx_arch_add(&timed_path->ticks, ticks);
    mcx_clock_hold(thread, stack->jumped);
    mcx_waiting_catch_up(thread);
}

void mcx_stack_land_on_top(struct mcx_thread *thread)
{
    // No function that calls setjmp is inlined, so a longjmp has left those that are.
    const struct mcx_frame *frame = thread->stack.top;
    while (thread->stack.by_longjmp && mcx_stack_below(frame) && frame->caller->slot == frame->slot)
        frame = frame->caller;
    mcx_stack_unwind_to(thread, frame);
    mcx_stack_land(thread, frame->timed_path);
}
