// The shadow stack, and charging time to the frame on top of it. Usable from hooks and signal
// handlers.
#ifndef MCX_STACK_H
#define MCX_STACK_H

#include "libmcount/track/thread.h"

// False if memory ran out.
bool mcx_stack_create(struct mcx_thread *thread);
void mcx_stack_clear(struct mcx_thread *thread);

// Starts a slow path: charges the time since the last charge to the top frame's timed path. After a
// jump that frame may be dead, so the time waits in `since_jump`.
void mcx_stack_charge(struct mcx_thread *thread);

// The same, with a check against the CPU clock however short the gap.
void mcx_stack_settle(struct mcx_thread *thread);

// Ends a slow path, whose time is the runtime's overhead.
void mcx_stack_discount(struct mcx_thread *thread);

// The same, after any pulse that is due.
void mcx_stack_finish(struct mcx_thread *thread);

// The same for a hook, which the budget pays for. Timing less would not make other work cheaper.
void mcx_stack_finish_hook(struct mcx_thread *thread);

// The same for a signal handler, which tells nothing of where the time since the last hook went.
void mcx_stack_resume(struct mcx_thread *thread);

// The top frame has turned out not to be the running one. Unless a jump was seen, nobody knows how
// much of the last charge was really its own.
void mcx_stack_doubt(struct mcx_thread *thread);

// A push has three steps, so that a signal handler finds the stack whole at every instruction: the
// free frame, which must have a next one, is taken, then filled, and then made the top.
MCX_INLINE void mcx_stack_take(struct mcx_thread *thread, const struct mcx_frame *frame)
{
    MCX_OWN(thread, stack)->free = frame->next;
    MCX_SIGNAL_FENCE();
}

// `start` is MCX_NOT_TIMED, or the timer at the last charge.
MCX_INLINE void mcx_frame_fill(struct mcx_frame *frame, struct mcx_frame *caller, uint64_t start,
                               uintptr_t slot, struct mcx_path *path, struct mcx_path *timed_path)
{
    frame->start = start;
    frame->slot = slot;
    frame->path = path;
    frame->timed_path = timed_path;
    frame->caller = caller;
}

// The rest of a frame, which a timed -pg call leaves as it is.
MCX_INLINE void mcx_frame_fill_site(struct mcx_frame *frame, const struct mcx_site *site,
                                    uintptr_t from, uintptr_t instrumented)
{
    frame->site = site;
    frame->from = from;
    frame->instrumented = instrumented;
}

MCX_INLINE void mcx_stack_make_top(struct mcx_thread *thread, struct mcx_frame *frame)
{
    MCX_SIGNAL_FENCE();
    MCX_OWN(thread, stack)->top = frame;
}

MCX_INLINE void mcx_stack_pop_quickly(struct mcx_thread *thread, struct mcx_frame *frame)
{
    struct mcx_stack *stack = MCX_OWN(thread, stack);
    MCX_SIGNAL_FENCE();
    stack->top = frame->caller;
    MCX_SIGNAL_FENCE();
    stack->free = frame;
}

// `site` and `from` are for instrumented calls. False if memory ran out.
bool mcx_stack_push(struct mcx_thread *thread, uintptr_t slot, struct mcx_path *path, bool timed,
                    const struct mcx_site *site, uintptr_t from);

// The frame under `frame`, or NULL at the root. A handler that switches fibers in the middle of a
// hook could tie the frames in a loop.
static inline struct mcx_frame *mcx_stack_below(const struct mcx_frame *frame)
{
    return frame->caller->depth < frame->depth ? frame->caller : NULL;
}

static inline struct mcx_function *mcx_frame_function(const struct mcx_frame *frame)
{
    return frame->path->stats->function;
}

// One of track/team.h's, which stand for no call. A tail call can give a real one the same slot.
static inline bool mcx_is_team_frame(const struct mcx_frame *frame)
{
    return frame->from == frame->slot;
}

// Such a call may have ended unseen, as its exit hook may have gone.
static inline bool mcx_frame_is_unhooked(const struct mcx_frame *frame)
{
    return frame->path->stats->instrumented && mcx_is_unhooked(mcx_frame_function(frame));
}

void mcx_stack_drop_unhooked(struct mcx_thread *thread);

// The topmost frame with this slot, or NULL. Gives up after passing `most_deeper` deeper ones.
struct mcx_frame *mcx_stack_find(const struct mcx_thread *thread, uintptr_t slot,
                                 size_t most_deeper);

// Ends `frame`'s call, and any above it.
void mcx_stack_leave(struct mcx_thread *thread, struct mcx_frame *frame);

// The frame of the timed call that a function with this slot and return gap returns from, or NULL.
struct mcx_frame *mcx_stack_frame_for(const struct mcx_thread *thread, uintptr_t slot,
                                      uintptr_t gap);

// Ends that call. False if there is none.
bool mcx_stack_leave_slot(struct mcx_thread *thread, uintptr_t slot, uintptr_t gap);

// Takes the frame of a call that leaves by a jump. Then, once the function that it jumped to has
// its frame, if any, mcx_stack_join has the call last as long as that one.
void mcx_stack_leave_by_jump(struct mcx_thread *thread, struct mcx_frame *frame);
void mcx_stack_join(struct mcx_thread *thread, size_t depth);

// Ends the calls above `frame`, or all if it is NULL.
void mcx_stack_unwind_to(struct mcx_thread *thread, const struct mcx_frame *frame);

// Pushes a frame for a call that began earlier, in a fiber that has now been resumed.
void mcx_stack_adopt(struct mcx_thread *thread, uintptr_t slot, struct mcx_function *function);

// Control is about to leave the top frame without returning.
void mcx_stack_jump(struct mcx_thread *thread, bool by_longjmp);

// After a jump: gives the time since then to `timed_path`, now that the top frame is a live one.
void mcx_stack_land(struct mcx_thread *thread, struct mcx_path *timed_path);

// The same, once a walk has made the running function's frame the top one.
void mcx_stack_land_on_top(struct mcx_thread *thread);

#endif
