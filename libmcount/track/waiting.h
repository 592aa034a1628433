// Gives a thread's time off the CPU to its paths. The clock finds that time, but only at the next
// slow path, so it knows no more than which timed call it was in. The rest comes from the wrappers
// of libc's blocking functions, or else from timing the counted functions again for a while. Usable
// from hooks and signal handlers.
#ifndef MCX_WAITING_H
#define MCX_WAITING_H

#include "libmcount/track/thread.h"

void mcx_waiting_give(struct mcx_thread *thread);

// After each charge, once the top frame is a live one.
static inline void mcx_waiting_catch_up(struct mcx_thread *thread)
{
    if (MCX_UNLIKELY(thread->clock.waited != thread->waiting.given) && !thread->waiting.held)
        mcx_waiting_give(thread);
}

// The clock has found this much waiting in the runtime's own work. If that has blocked, as for a
// file, it is no function's, and no cause for an inquiry.
void mcx_waiting_give_own(struct mcx_thread *thread, uint64_t ticks);

// The thread's waiting when the frame's timed call began. Any thread may ask.
static inline uint64_t mcx_waited_before(const struct mcx_thread *thread,
                                         const struct mcx_frame *frame)
{
    return frame->noted_start == (frame->start & ~MCX_ENDS_OTHERS) ? frame->waited_before
                                                                   : thread->waiting.given;
}

// The thread is in a blocking function of libc's from that reading of the timer on, or with NULL,
// is in none. `path` may be NULL.
static inline void mcx_waiting_in_call(struct mcx_thread *thread, const char *call, uint64_t since,
                                       struct mcx_path *path)
{
    struct mcx_waiting *waiting = MCX_OWN(thread, waiting);
    waiting->called_at = since;
    waiting->path = path;
    waiting->call = call;
    waiting->held &= call != NULL;
}

// While it is held, waiting goes to no path.
static inline void mcx_waiting_hold(struct mcx_thread *thread, bool held)
{
    MCX_OWN(thread, waiting)->held = held;
}

// The function of libc's in which the thread spent over half of its last `ticks` of waiting, or
// NULL. Any thread may ask.
const char *mcx_waiting_cause(const struct mcx_thread *thread, uint64_t ticks);

// Whether counted functions are to be timed for now.
bool mcx_waiting_is_inquiring(struct mcx_thread *thread);

// For a thread that gets this state, and one that is ending.
void mcx_waiting_begin(struct mcx_thread *thread);
void mcx_waiting_end(struct mcx_thread *thread);

// How much of the waiting was for a CPU. False if the kernel does not say. Any thread may ask.
bool mcx_waiting_ready_ns(const struct mcx_thread *thread, uint64_t *ns);

#endif
