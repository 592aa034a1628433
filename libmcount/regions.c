#include "libmcount/regions.h"

#include "libmcount/base/losses.h"
#include "libmcount/clock.h"
#include "libmcount/hooks/stack.h"
#include "libmcount/recording.h"

// A begin with no end inside a loop nests for ever, and names made from data never repeat.
enum { DEEPEST = 256, MOST_SPANS = 100000 };

static struct mcx_span *span_for(struct mcx_state *thread, const char *name, size_t length)
{
    struct mcx_span *parent = thread->open_span;
    uint64_t key = mcx_mix(mcx_hash_bytes(name, length), (uintptr_t)parent) | 1;
    struct mcx_span *span = mcx_table_find(thread->table, key);
    if (span)
        return span;
    if ((parent && parent->depth == DEEPEST) || thread->span_count >= MOST_SPANS) {
        mcx_lose(MCX_LOSS_REGIONS);
        return NULL;
    }
    const char *copy = mcx_arena_copy(&thread->arena, name, length);
    span = copy ? MCX_NEW_RECORD(thread, mcx_span) : NULL;
    if (!span)
        return NULL;
    span->name = copy;
    span->parent = parent;
    span->depth = parent ? parent->depth + 1 : 1;
    span->shortest = UINT64_MAX;
    span->number = MCX_FETCH_ADD(thread->span_count, 1);
    MCX_PUSH(thread->spans, span);
    mcx_table_add(thread, &span->node, key);
    return span;
}

static struct mcx_state *arrive(const struct mcx_registers *caller)
{
    struct mcx_state *thread = mcx_thread_self();
    if (thread) {
        mcx_clock_charge(thread);
        mcx_stack_catch_up(thread, caller);
    }
    return thread;
}

void mcx_region_begin(const char *name, size_t length, const struct mcx_registers *caller)
{
    struct mcx_state *thread = arrive(caller);
    if (!thread)
        return;
    struct mcx_span *span = thread->unrecorded_spans ? NULL : span_for(thread, name, length);
    if (span) {
        span->start = mcx_clock_now(thread);
        thread->open_span = span;
    } else {
        thread->unrecorded_spans++;
    }
    mcx_clock_discount(thread);
}

void mcx_region_end(const struct mcx_registers *caller)
{
    struct mcx_state *thread = arrive(caller);
    if (!thread)
        return;
    struct mcx_span *span = thread->open_span;
    if (thread->unrecorded_spans) {
        thread->unrecorded_spans--;
        return;
    }
    if (!span) {
        mcx_lose(MCX_LOSS_REGION_ENDS);
        return;
    }
    uint64_t ticks = mcx_excess(mcx_clock_now(thread), span->start);
    thread->open_span = span->parent;
    span->count.value++;
    span->ticks.value += ticks;
    if (!mcx_recording_paused()) {
        span->shortest = mcx_min(span->shortest, ticks);
        span->longest = mcx_max(span->longest, ticks);
    }
}

void mcx_regions_abandon(struct mcx_state *thread)
{
    for (; thread->open_span; thread->open_span = thread->open_span->parent)
        thread->open_span->abandoned++;
    thread->unrecorded_spans = 0;
}
