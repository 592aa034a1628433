// The fast paths of a timed call, for both kinds of hook and every CPU. Each returns false if the
// call needs a slow path, which can then start from whatever has been done. Usable from hooks.
#ifndef MCX_TIMED_H
#define MCX_TIMED_H

#include "libmcount/records/latency.h"
#include "libmcount/track/clock.h"
#include "libmcount/track/local.h"
#include "libmcount/track/stack.h"

// Returns the call's frame, which is yet to be made the top, or NULL.
MCX_INLINE struct mcx_frame *mcx_begin_timed_call(struct mcx_thread *thread, struct mcx_edge *edge,
                                                  uintptr_t slot)
{
    struct mcx_frame *top = thread->stack.top, *frame = thread->stack.free;
    struct mcx_path *path = edge->path;
    uint64_t now;
    if (MCX_UNLIKELY(--path->stats->calls_to_review < 0 || !frame->next ||
                     !mcx_clock_charge_quickly(thread, &top->timed_path->ticks, &now)))
        return NULL;
    mcx_arch_add(&edge->timed, 1);
    mcx_stack_take(thread, frame);
    mcx_frame_fill(frame, top, now, slot, path, path);
    return frame;
}

MCX_INLINE bool mcx_end_timed_call(struct mcx_thread *thread, struct mcx_frame *frame)
{
    struct mcx_path *path = frame->timed_path;
    uint64_t now;
    if (MCX_UNLIKELY(!mcx_clock_charge_quickly(thread, &path->ticks, &now)))
        return false;
    struct mcx_stats *stats = path->stats;
    const uint64_t ticks = now - frame->start;
    if (MCX_UNLIKELY(ticks >= stats->notable || !mcx_latency_add_quickly(stats, (uint32_t)ticks)))
        return false;
    stats->elapsed += ticks;
    stats->ended++;
    mcx_stack_pop_quickly(thread, frame);
    return true;
}

#endif
