#include "libmcount/track/waiting.h"

#include "gmon/text.h"
#include "libmcount/base/process.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/timer.h"
#include "libmcount/base/tuning.h"
#include "libmcount/records/calls.h"
#include "libmcount/records/waits.h"
#include "libmcount/track/clock.h"
#include "libmcount/track/identity.h"
#include "libmcount/track/recording.h"

// Each frame is noted once, at the first wait that it sees.
static void note_frames(const struct mcx_thread *thread)
{
    enum { MOST_UNTIMED = 256 };
    unsigned untimed = 0;
    for (struct mcx_frame *frame = thread->stack.top;
         frame->caller->depth < frame->depth && untimed < MOST_UNTIMED; frame = frame->caller) {
        const uint64_t start = frame->start & ~MCX_ENDS_OTHERS;
        if (frame->start == MCX_NOT_TIMED) {
            untimed++;
            continue;
        }
        if (frame->noted_start == start)
            return;
        frame->waited_before = thread->waiting.given;
        frame->noted_start = start;
    }
}

static void end_inquiry(struct mcx_thread *thread)
{
    struct mcx_waiting *waiting = MCX_OWN(thread, waiting);
    waiting->inquiry_ticks += mcx_excess(mcx_clock_own_time(thread), waiting->inquiry_start);
    waiting->doubted = NULL;
}

bool mcx_waiting_is_inquiring(struct mcx_thread *thread)
{
    if (thread->waiting.doubted && mcx_clock_own_time(thread) > thread->waiting.inquiry_end)
        end_inquiry(thread);
    return thread->waiting.doubted;
}

static void inquire_if_worthwhile(struct mcx_thread *thread, struct mcx_wait *doubted)
{
    struct mcx_waiting *waiting = MCX_OWN(thread, waiting);
    const uint64_t allowance =
        mcx_min(mcx_ticks_from_ns(MCX_INQUIRY_ALLOWANCE_NS) +
                    mcx_excess(thread->clock.last, mcx_recording->origin) / MCX_AGE_PER_INQUIRY,
                MCX_INQUIRY_PER_DOUBT * doubted->ticks);
    if (doubted->count < 2 || doubted->ticks < mcx_ticks_from_ns(MCX_ENOUGH_TO_INQUIRE_NS) ||
        doubted->catches >= MCX_ENOUGH_CATCHES || waiting->inquiry_ticks >= allowance ||
        mcx_waiting_is_inquiring(thread))
        return;
    waiting->inquiry_start = mcx_clock_own_time(thread);
    waiting->inquiry_end =
        waiting->inquiry_start +
        mcx_min(allowance - waiting->inquiry_ticks, mcx_ticks_from_ns(MCX_LONGEST_INQUIRY_NS));
    waiting->doubted = doubted;
    MCX_EACH_IN (mcx_stats, stats, thread->records.stats.pool)
        mcx_stats_recall(stats);
}

// Returns whether the wait is one that the inquiry was for.
static bool catch (struct mcx_thread *thread, struct mcx_path *path, uint64_t ticks)
{
    struct mcx_wait *doubted = mcx_waiting_is_inquiring(thread) ? thread->waiting.doubted : NULL;
    const struct mcx_path *above = path;
    while (doubted && above && above != doubted->path && above->stats->counted)
        above = above->parent;
    if (!doubted || above != doubted->path)
        return false;
    mcx_wait_add(&thread->records, path, MCX_WAIT_CAUGHT, (uintptr_t)doubted->path + 1, ticks);
    if (++doubted->catches >= MCX_ENOUGH_CATCHES)
        end_inquiry(thread);
    return true;
}

static void give_unnamed(struct mcx_thread *thread, struct mcx_path *path, uint64_t ticks,
                         bool blocked)
{
    if (blocked && catch (thread, path, ticks))
        return;
    if (!blocked || !path->stats->shared) {
        mcx_wait_add(&thread->records, path, MCX_WAIT_OTHER, 0, ticks);
        return;
    }
    struct mcx_wait *doubted =
        mcx_wait_add(&thread->records, path, MCX_WAIT_DOUBTED, (uintptr_t)path, ticks);
    if (doubted)
        inquire_if_worthwhile(thread, doubted);
}

// One call may be seen to wait several times.
static void give_to_call(struct mcx_thread *thread, struct mcx_path *path, const char *call,
                         uint64_t ticks)
{
    struct mcx_waiting *waiting = MCX_OWN(thread, waiting);
    const uintptr_t cause = (uintptr_t)call;
    struct mcx_wait *earlier = waiting->counted_call == waiting->called_at
                                   ? mcx_wait_find(&thread->records, path, cause)
                                   : NULL;
    waiting->counted_call = waiting->called_at;
    if (earlier)
        mcx_arch_add(&earlier->ticks, ticks);
    else
        mcx_wait_add(&thread->records, path, MCX_WAIT_IN_CALL, cause, ticks);
}

static void note_spell(struct mcx_waiting *waiting, uint64_t from, const char *cause)
{
    if (waiting->spells[waiting->latest_spell].cause == cause)
        return;
    const uint32_t next = (waiting->latest_spell + 1) % MCX_SPELLS;
    waiting->spells[next] = (struct mcx_spell){from, cause};
    waiting->latest_spell = next;
}

// How much of the waiting since `given` stood at `start` is known to have had this cause.
static uint64_t waited_in(const struct mcx_waiting *waiting, const char *cause, uint64_t start)
{
    uint64_t ticks = 0, end = waiting->given;
    for (uint32_t age = 0; age < MCX_SPELLS && end > start; age++) {
        const struct mcx_spell *spell =
            &waiting->spells[(waiting->latest_spell - age) % MCX_SPELLS];
        ticks += spell->cause == cause ? mcx_excess(end, mcx_max(spell->from, start)) : 0;
        end = mcx_min(end, spell->from);
    }
    return ticks;
}

const char *mcx_waiting_cause(const struct mcx_thread *thread, uint64_t ticks)
{
    const struct mcx_waiting *waiting = &thread->waiting;
    for (uint32_t age = 0; age < MCX_SPELLS && ticks; age++) {
        const char *cause = waiting->spells[(waiting->latest_spell - age) % MCX_SPELLS].cause;
        if (cause && waited_in(waiting, cause, mcx_excess(waiting->given, ticks)) > ticks / 2)
            return cause;
    }
    return NULL;
}

void mcx_waiting_give(struct mcx_thread *thread)
{
    struct mcx_waiting *waiting = MCX_OWN(thread, waiting);
    const uint64_t given = waiting->given, waited = thread->clock.waited, now = thread->clock.last;
    note_frames(thread);
    // A signal handler may have given it meanwhile.
    if (!MCX_SWAP_IF(waiting->given, given, waited))
        return;
    const uint64_t ticks = mcx_min(waited - given, mcx_excess(now, mcx_recording->since));
    const char *call = waiting->call;
    struct mcx_path *timed_path = thread->stack.top->timed_path;
    const uint64_t least_doubted = timed_path->stats->shared || waiting->doubted
                                       ? mcx_ticks_from_ns(MCX_LEAST_DOUBTED_NS)
                                       : UINT64_MAX;
    const bool blocked = (call || ticks >= least_doubted) && mcx_has_blocked(&waiting->blockings);
    // A call that has not blocked was only put off the CPU, and is no cause.
    const uint64_t in_call = call && (blocked || waiting->counted_call == waiting->called_at)
                                 ? mcx_min(ticks, mcx_excess(now, waiting->called_at))
                                 : 0;
    if (ticks > in_call) {
        note_spell(waiting, given, NULL);
        give_unnamed(thread, timed_path, ticks - in_call,
                     blocked && ticks - in_call >= least_doubted);
    }
    if (in_call) {
        note_spell(waiting, waited - in_call, call);
        give_to_call(thread, waiting->path ? waiting->path : timed_path, call, in_call);
    }
}

void mcx_waiting_give_own(struct mcx_thread *thread, uint64_t ticks)
{
    struct mcx_waiting *waiting = MCX_OWN(thread, waiting);
    const uint64_t given = waiting->given;
    // A signal handler may have given it meanwhile.
    if (waiting->held || thread->clock.waited - given < ticks ||
        !mcx_has_blocked(&waiting->blockings))
        return;
    note_frames(thread);
    if (!MCX_SWAP_IF(waiting->given, given, given + ticks))
        return;
    note_spell(waiting, given, NULL);
    mcx_wait_add(&thread->records, thread->records.root, MCX_WAIT_OTHER, 0, ticks);
}

// The file's second number is the time that the thread has spent ready to run.
static bool read_ready_ns(const struct mcx_thread *thread, uint64_t *ns)
{
    char text[64];
    if (!mcx_thread_read_file(thread, "schedstat", text, sizeof text) || !text[mcx_span(text, ' ')])
        return false;
    *ns = mcx_decimal(text + mcx_span(text, ' ') + 1);
    return true;
}

void mcx_waiting_begin(struct mcx_thread *thread)
{
    struct mcx_waiting *waiting = MCX_OWN(thread, waiting);
    uint64_t ns;
    mcx_waiting_in_call(thread, NULL, 0, NULL);
    waiting->doubted = NULL;
    waiting->waited_before = thread->clock.waited;
    waiting->blockings = 0;
    // Any other thread is new, and has had no time to wait.
    if (thread->identity.tid != mcx_process_id() || mcx_process_was_forked())
        return;
    mcx_has_blocked(&waiting->blockings);
    if (read_ready_ns(thread, &ns))
        waiting->ready_ns -= ns;
}

void mcx_waiting_end(struct mcx_thread *thread)
{
    struct mcx_waiting *waiting = MCX_OWN(thread, waiting);
    uint64_t ns = 0;
    // Most short threads have hardly waited, and are spared the file.
    if (thread->clock.waited - waiting->waited_before >= mcx_ticks_from_ns(MCX_LEAST_DOUBTED_NS))
        waiting->ready_unknown |= !read_ready_ns(thread, &ns);
    waiting->ready_ns += ns;
}

bool mcx_waiting_ready_ns(const struct mcx_thread *thread, uint64_t *ns)
{
    *ns = 0;
    const bool known =
        (MCX_LOAD(thread->identity.stage) != MCX_THREAD_RUNNING || read_ready_ns(thread, ns)) &&
        !thread->waiting.ready_unknown;
    *ns += thread->waiting.ready_ns;
    *ns = known && (int64_t)*ns > 0 ? *ns : 0;
    return known;
}
