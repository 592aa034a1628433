#include "libmcount/sampling/stalls.h"

#include "gmon/profile.h"
#include "libmcount/base/timer.h"
#include "libmcount/base/tuning.h"
#include "libmcount/records/calls.h"
#include "libmcount/records/paths.h"
#include "libmcount/track/budget.h"
#include "libmcount/track/stack.h"
#include "libmcount/track/timeline.h"

// Each end is known only to within a sample.
enum { MOST_FRAMES = 64 };

struct round {
    struct mcx_thread *thread;
    struct mcx_stall *next, *end;
    uint64_t step; // since the last sample
};

static void follow(struct round *round, const void *counter, uint64_t calls, struct mcx_path *path)
{
    struct mcx_thread *thread = round->thread;
    if (round->next == round->end)
        return;
    struct mcx_stall *stall = round->next++;
    const uint64_t now = thread->clock.last, margin = round->step / 2;
    if (stall->counter != counter || stall->calls != calls || stall->path != path)
        *stall = (struct mcx_stall){counter, path, calls, now - margin, thread->clock.waited};
    else if (now - stall->start >= mcx_ticks_from_ns(MCX_SHORTEST_STALL_NS))
        mcx_timeline_offer(
            thread, &(struct mcx_slow_call){path, NULL, stall->start, now + margin - stall->start,
                                            thread->clock.waited - stall->waited_before,
                                            .flags = MCX_SLOW_ESTIMATED});
}

// `seen` is what `calls` was when a sample last found one of them running.
static bool should_be_timed(const struct round *round, const struct mcx_path *path, uint32_t *seen,
                            uint64_t calls)
{
    const uint32_t since = (uint32_t)calls - *seen;
    *seen = (uint32_t)calls;
    return mcx_budget_note_running(path->stats->function, since, round->step);
}

// Instrumented calls have frames even when they are only counted.
static void follow_frames(struct round *round, const struct mcx_frame *frame)
{
    const struct mcx_frame *frames[MOST_FRAMES];
    size_t count = 0;
    for (; frame && frame->start == MCX_NOT_TIMED && frame->site && count < MOST_FRAMES;
         frame = mcx_stack_below(frame))
        frames[count++] = frame;
    while (count > 0) {
        frame = frames[--count];
        struct mcx_edge *edge =
            mcx_instrumented_edge(round->thread->records.instrumented_edges,
                                  frame->site->entry.key.first, frame->caller->path);
        if (!edge || mcx_frame_is_unhooked(frame))
            continue;
        follow(round, edge, edge->counted, frame->path);
        if (should_be_timed(round, frame->path, &edge->sampled_at, edge->counted))
            mcx_edge_recall(edge);
    }
}

static void follow_backtrace(struct round *round, const struct mcx_backtrace *backtrace,
                             struct mcx_path *path)
{
    struct mcx_records *records = &round->thread->records;
    for (unsigned i = backtrace->count; i > 0 && path; i--) {
        struct mcx_function *function = backtrace->functions[i - 1];
        struct mcx_arc *arc = mcx_arc_of(records, function, backtrace->return_addresses[i - 1]);
        path = mcx_path_to(records, path, function);
        const uint64_t calls = arc ? mcx_counter_calls(arc->counter) : 0;
        if (!path || !calls || mcx_is_unhooked(function))
            continue;
        follow(round, arc, calls, path);
        if (should_be_timed(round, path, &arc->sampled_at, calls))
            mcx_counter_allow(arc->counter, 0, 0);
    }
}

void mcx_stalls_note(struct mcx_thread *thread, const struct mcx_backtrace *backtrace,
                     const struct mcx_frame *frame)
{
    struct mcx_stalls *stalls = MCX_OWN(thread, stalls);
    struct round round = {thread, stalls->calls, stalls->calls + MCX_COUNT_OF(stalls->calls),
                          mcx_min(mcx_excess(thread->clock.last, stalls->last_sample),
                                  mcx_ticks_from_ns(MCX_SHORTEST_STALL_NS))};
    stalls->last_sample = thread->clock.last;
    follow_frames(&round, frame);
    follow_backtrace(&round, backtrace, frame->path);
    for (; round.next < round.end; round.next++)
        round.next->counter = NULL;
}
