// How long calls and regions took: the longest, the latency histograms and the timeline. No
// subtraction can take a pause or a reset out of these, so each thread does that for itself. Usable
// from hooks and signal handlers.
#ifndef MCX_EXTREMES_H
#define MCX_EXTREMES_H

#include "libmcount/track/recording.h"
#include "libmcount/track/thread.h"

void mcx_extremes_start_afresh(struct mcx_thread *thread);

// For the start and the end of each slow path.
static inline void mcx_extremes_catch_up(struct mcx_thread *thread)
{
    while (MCX_UNLIKELY(thread->extremes.changes != MCX_LOAD(mcx_recording->changes)))
        mcx_extremes_start_afresh(thread);
}

// False if they are from before a reset, and so are to be ignored. Any thread may ask.
static inline bool mcx_extremes_are_current(const struct mcx_thread *thread)
{
    return MCX_LOAD(thread->extremes.resets) == mcx_recording->resets;
}

// A timed call ended at that reading of the timer, and so did any that reached it by a jump.
void mcx_extremes_note_call(struct mcx_thread *thread, const struct mcx_frame *frame, uint64_t end);

// A timed call is leaving by a jump. It ends with the next call that has a frame at this depth.
void mcx_extremes_note_jump(struct mcx_thread *thread, const struct mcx_frame *frame);

// Whether the chain of such calls is still a short one.
static inline bool mcx_extremes_can_follow_jumps(const struct mcx_thread *thread)
{
    return thread->extremes.tail_caller_count < MCX_COUNT_OF(thread->extremes.tail_callers) / 4;
}

// Whether any wait for a frame at this depth. They end now if it is not to be had.
bool mcx_extremes_await_call(const struct mcx_thread *thread, size_t depth);
void mcx_extremes_end_jumpers(struct mcx_thread *thread, size_t depth, uint64_t end);

// A run of the region has ended, after this much of the thread's own time.
void mcx_extremes_note_region(struct mcx_thread *thread, struct mcx_region *region, uint64_t ticks);

#endif
