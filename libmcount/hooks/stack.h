// The shadow stack, and putting it right when control has gone somewhere unseen. Usable from hooks
// and signal handlers, by the thread itself.
#ifndef MCX_STACK_H
#define MCX_STACK_H

#include "libmcount/unwind/trace.h"

bool mcx_stack_create(struct mcx_state *thread);
void mcx_stack_clear(struct mcx_state *thread);

// The steps of a push and a pop. A signal handler finds the stack whole at every step, as the frame
// is taken before it is filled, and filled before it is the top.
static inline __attribute__((always_inline)) void
mcx_stack_take(struct mcx_state *thread, struct mcx_frame *frame, struct mcx_frame *caller,
               uintptr_t slot, struct mcx_path *path)
{
    thread->free = frame->next;
    MCX_SIGNAL_FENCE();
    frame->slot = slot;
    frame->path = path;
    frame->caller = caller;
}

static inline __attribute__((always_inline)) void mcx_stack_show(struct mcx_state *thread,
                                                                 struct mcx_frame *frame)
{
    MCX_SIGNAL_FENCE();
    thread->top = frame;
}

static inline __attribute__((always_inline)) void mcx_stack_drop(struct mcx_state *thread,
                                                                 struct mcx_frame *frame)
{
    MCX_SIGNAL_FENCE();
    thread->top = frame->caller;
    MCX_SIGNAL_FENCE();
    thread->free = frame;
}

// Pushes a frame in full. `link` and `from` are for instrumented calls. False if memory ran out.
bool mcx_stack_push(struct mcx_state *thread, uintptr_t slot, struct mcx_path *path, bool timed,
                    const struct mcx_link *link, uintptr_t from);

// The frame under `frame`, or NULL at the root.
struct mcx_frame *mcx_stack_below(const struct mcx_frame *frame);

// The topmost frame with this slot, or NULL. Gives up after passing `most_deeper` deeper ones.
struct mcx_frame *mcx_stack_find(const struct mcx_state *thread, uintptr_t slot,
                                 size_t most_deeper);

// Ends `frame`'s call, and any above it, and charges the time since the last hook.
void mcx_stack_leave(struct mcx_state *thread, struct mcx_frame *frame);

// Ends the calls above `frame`.
void mcx_stack_unwind_to(struct mcx_state *thread, const struct mcx_frame *frame);

// Pushes a frame for a call that began earlier, in a fiber that has now been resumed.
void mcx_stack_adopt(struct mcx_state *thread, uintptr_t slot, struct mcx_callee *callee);

// Makes the top frame the nearest live one, and returns the path from it to the running code.
// Failing a walk of the real stack, frames at or below `slot` are taken to be dead.
struct mcx_path *mcx_stack_locate(struct mcx_state *thread, const struct mcx_registers *registers,
                                  enum mcx_trace_start start, uintptr_t slot);

// After a jump: gives the time since then to `account`, now that the top frame is a live one.
void mcx_stack_land(struct mcx_state *thread, struct mcx_path *account);

// The same, once a walk has made the running function's frame the top one.
void mcx_stack_land_on_top(struct mcx_state *thread);

// Control is about to leave the top frame without returning.
void mcx_stack_jump(struct mcx_state *thread);

// The same as a whole slow path, for a call to longjmp or the like from `registers`.
void mcx_stack_leap(struct mcx_state *thread, const struct mcx_registers *registers,
                    bool same_stack);

// Puts the stack right if there has been a jump. `registers` are those of a runtime call's caller.
void mcx_stack_catch_up(struct mcx_state *thread, const struct mcx_registers *registers);

// A call has ended that has no frame here: its fiber was suspended, or began on another thread.
void mcx_stack_leave_stranger(struct mcx_state *thread, const struct mcx_registers *registers,
                              enum mcx_trace_start start, struct mcx_callee *callee);

#ifndef MCX_ARCH_CFA
#define MCX_ARCH_CFA __builtin_dwarf_cfa
#endif

// The registers of the calling function's caller, once the call has returned.
#define MCX_CALLER_REGISTERS()                                                                     \
    ((struct mcx_registers){mcx_arch_plain_address((uintptr_t)__builtin_return_address(0)),        \
                            (uintptr_t)MCX_ARCH_CFA(),                                             \
                            MCX_ARCH_HAS_PG ? *(uintptr_t *)__builtin_frame_address(0) : 0, 0})

#endif
