#include "libmcount/track/team.h"

#include "libmcount/base/timer.h"
#include "libmcount/base/tuning.h"
#include "libmcount/track/clock.h"
#include "libmcount/track/local.h"
#include "libmcount/track/recovery.h"
#include "libmcount/track/stack.h"

// Of the frame that a worker has between regions, which outlasts all its calls.
#define IDLE_SLOT (UINTPTR_MAX - MCX_WORD)

// Returns the time at which it began. It may make a system call, where the thread may lose its CPU,
// so work starts only at the clock's `last`.
static uint64_t charge(struct mcx_thread *thread)
{
    uint64_t now;
    if (!thread->stack.jumped &&
        mcx_clock_charge_quickly(thread, &thread->stack.top->timed_path->ticks, &now))
        return now;
    mcx_stack_charge(thread);
    now = thread->clock.last;
    mcx_stack_finish(thread);
    return now;
}

static void push(struct mcx_thread *thread, uintptr_t slot, struct mcx_path *path)
{
    mcx_stack_push(thread, slot, path, true, NULL, slot);
}

static void pop(struct mcx_thread *thread, uintptr_t slot)
{
    struct mcx_frame *frame = thread->stack.top;
    if (frame->slot != slot)
        frame = mcx_stack_find(thread, slot, SIZE_MAX);
    if (!frame || !mcx_is_team_frame(frame))
        return;
    if (frame != thread->stack.top || thread->stack.jumped) {
        mcx_stack_leave(thread, frame);
        return;
    }
    frame->from = 0;
    mcx_stack_pop_quickly(thread, frame);
}

// A thread that has ended may have left its seat to the next user of this state.
static struct mcx_seat *current_seat(const struct mcx_thread *thread)
{
    struct mcx_seat *seat = thread->team.seat;
    return seat && seat->owner == thread->identity.owners ? seat : NULL;
}

static void set_phase(struct mcx_seat *seat, enum mcx_seat_counter phase, uint64_t now)
{
    const uint64_t spell = mcx_excess(now, seat->since);
    seat->since = now;
    seat->counters[seat->phase] += spell;
    seat->phase = phase;
}

static void vacate(struct mcx_seat *seat, uint64_t spell)
{
    seat->owner = 0;
    seat->counters[seat->phase] += spell;
}

// The thread has done all that it has been given so far.
static void note_finish(const struct mcx_seat *seat, uint64_t now)
{
    const uint64_t span = mcx_excess(now, seat->joined_at);
    for (uint64_t longest;
         span > MCX_NOTABLE_WORK_TICKS && (longest = seat->parallel->longest) < span;)
        if (MCX_SWAP_IF(seat->parallel->longest, longest, span))
            return;
}

static struct mcx_thread *thread_with_seating(void)
{
    struct mcx_thread *thread = mcx_thread_self();
    if (thread && !thread->team.seating)
        MCX_STORE(MCX_OWN(thread, team)->seating, mcx_seating_new(&thread->records));
    return thread && thread->team.seating ? thread : NULL;
}

// The calling thread, if the first call of the pair did anything. In a forked child it has another
// state, with the same frames and no seats.
static struct mcx_thread *thread_of(const struct mcx_stay *stay)
{
    return stay->thread ? mcx_thread_self() : NULL;
}

static bool top_is_caller(const struct mcx_thread *thread, uintptr_t from)
{
    const struct mcx_frame *top = thread->stack.top;
    return mcx_range_holds(mcx_frame_function(top)->code, from - 1, 1) || top->site ||
           mcx_is_trampoline(from) || !MCX_ARCH_HAS_PG;
}

// Functions that are only counted have no frames, so a walk must find them. That is slow, and where
// regions come quickly they share one.
static struct mcx_parallel *find_parallel(struct mcx_thread *thread, struct mcx_parallel *wanted,
                                          const struct mcx_registers *caller)
{
    struct mcx_seating *seating = thread->team.seating;
    struct mcx_parallel *parallel = mcx_parallel_for(&thread->records, seating, wanted);
    if (!parallel || top_is_caller(thread, caller->pc))
        return parallel;
    if (!parallel->deeper ||
        thread->clock.last - parallel->walked_at > mcx_ticks_from_ns(MCX_REGION_UNWIND_PERIOD_NS)) {
        wanted->path = mcx_recover(thread, caller, MCX_FROM_RETURN, caller->sp - 1);
        parallel->deeper = mcx_parallel_for(&thread->records, seating, wanted);
        mcx_stack_discount(thread);
        parallel->walked_at = thread->clock.last;
    }
    return parallel->deeper;
}

void mcx_team_start(struct mcx_launch *launch, uintptr_t code, const struct mcx_registers *caller)
{
    struct mcx_thread *thread = thread_with_seating();
    launch->parallel = NULL;
    launch->stay.thread = NULL;
    if (!thread)
        return;
    charge(thread);
    mcx_recover_from_jump(thread, caller);
    struct mcx_seat *outer = current_seat(thread);
    struct mcx_parallel wanted;
    wanted.key = MCX_KEY(code, thread->stack.top->path);
    wanted.from = caller->pc;
    wanted.level = outer && outer->phase == MCX_SEAT_WORK ? outer->parallel->level + 1 : 0;
    struct mcx_parallel *parallel = find_parallel(thread, &wanted, caller);
    if (!parallel)
        return;
    parallel->longest = 0;
    *launch = (struct mcx_launch){parallel,
                                  thread->clock.last,
                                  parallel->ended_at,
                                  parallel->ended + 1,
                                  {launch->stay.slot, thread, outer, MCX_SEAT_WORK}};
    MCX_OWN(thread, team)->seat = NULL;
    push(thread, launch->stay.slot, parallel->barrier);
}

void mcx_team_end(const struct mcx_launch *launch)
{
    struct mcx_thread *thread = thread_of(&launch->stay);
    if (!thread)
        return;
    charge(thread);
    const uint64_t now = thread->clock.last;
    pop(thread, launch->stay.slot);
    if (thread != launch->stay.thread)
        return;
    struct mcx_parallel *parallel = launch->parallel;
    struct mcx_seat *seat = current_seat(thread);
    parallel->ended_at = now;
    parallel->length = now - launch->started_at;
    MCX_STORE(parallel->ended, launch->run);
    if (seat && seat->parallel == parallel) {
        seat->counters[MCX_SEAT_LONGEST] +=
            mcx_max(parallel->longest, mcx_excess(seat->since, seat->joined_at));
        vacate(seat, mcx_excess(now, seat->since));
    }
    MCX_OWN(thread, team)->seat = launch->stay.seat;
}

// A worker learns only now when its last run ended. Usually the launch says, which saves a miss.
static void finish_last_run(struct mcx_thread *thread, const struct mcx_launch *launch,
                            uint64_t now)
{
    struct mcx_seat *seat = thread->team.seat;
    if (!seat || !seat->owner || seat->phase != MCX_SEAT_EDGES)
        return;
    const bool previous = seat->parallel == launch->parallel && seat->run + 1 == launch->run;
    const uint64_t spell =
        previous ? mcx_excess(launch->previous_end, seat->since) : mcx_seat_spell(seat, now);
    if (seat == current_seat(thread))
        seat->counters[MCX_SEAT_IDLE] += mcx_excess(launch->started_at, seat->since + spell);
    vacate(seat, spell);
}

void mcx_team_join(struct mcx_stay *stay, const struct mcx_launch *launch, uint32_t team,
                   uint32_t member)
{
    struct mcx_thread *thread = launch->parallel ? thread_with_seating() : NULL;
    stay->thread = NULL;
    if (!thread)
        return;
    charge(thread);
    const uint64_t now = thread->clock.last;
    finish_last_run(thread, launch, now);
    struct mcx_seat *seat =
        mcx_seat_for(&thread->records, thread->team.seating, launch->parallel, team, member);
    if (!seat)
        return;
    *stay = (struct mcx_stay){stay->slot, thread, seat, MCX_SEAT_EDGES};
    seat->counters[MCX_SEAT_RUNS]++;
    seat->counters[MCX_SEAT_EDGES] += mcx_excess(now, launch->started_at);
    seat->started_at = launch->started_at;
    seat->since = seat->joined_at = now;
    seat->run = launch->run;
    seat->phase = MCX_SEAT_WORK;
    MCX_STORE(seat->owner, thread->identity.owners);
    MCX_OWN(thread, team)->seat = seat;
    pop(thread, member ? IDLE_SLOT : launch->stay.slot);
    push(thread, stay->slot, seat->path);
}

void mcx_team_leave(const struct mcx_stay *stay, const struct mcx_launch *launch)
{
    struct mcx_thread *thread = thread_of(stay);
    if (!thread)
        return;
    const uint64_t now = charge(thread);
    pop(thread, stay->slot);
    if (thread != stay->thread)
        return;
    struct mcx_seat *seat = stay->seat;
    set_phase(seat, MCX_SEAT_EDGES, now);
    if (seat->counters[MCX_SEAT_RUNS] == 1)
        mcx_seat_find_body(&thread->records, seat);
    if (seat->member) {
        note_finish(seat, now);
        push(thread, IDLE_SLOT, thread->team.seating->idle);
    } else {
        push(thread, launch->stay.slot, seat->barrier);
    }
}

static void begin_stay(struct mcx_stay *stay, struct mcx_thread *thread, struct mcx_path *path,
                       struct mcx_seat *seat, enum mcx_seat_counter phase)
{
    const uint64_t now = charge(thread);
    *stay = (struct mcx_stay){stay->slot, thread, seat, seat ? seat->phase : phase};
    if (seat)
        set_phase(seat, phase, phase == MCX_SEAT_WORK ? thread->clock.last : now);
    push(thread, stay->slot, path);
}

void mcx_team_wait(struct mcx_stay *stay, enum mcx_made_up kind)
{
    struct mcx_thread *thread = mcx_thread_self();
    struct mcx_path *path =
        thread ? mcx_waiting_path(&thread->records, thread->stack.top->path, kind) : NULL;
    stay->thread = NULL;
    if (!path)
        return;
    struct mcx_seat *seat = current_seat(thread);
    begin_stay(stay, thread, path, seat && seat->phase == MCX_SEAT_WORK ? seat : NULL,
               kind == MCX_AT_LOCK ? MCX_SEAT_LOCK : MCX_SEAT_BARRIER);
}

void mcx_team_take_task(struct mcx_stay *stay)
{
    struct mcx_thread *thread = mcx_thread_peek();
    const enum mcx_made_up kind =
        thread ? mcx_made_up_kind(mcx_frame_function(thread->stack.top)) : MCX_REAL;
    stay->thread = NULL;
    if (kind == MCX_REAL)
        return;
    struct mcx_seat *seat = current_seat(thread);
    if (seat && (int32_t)(MCX_LOAD(seat->parallel->ended) - seat->run) >= 0)
        seat = NULL;
    begin_stay(stay, thread,
               seat && kind == MCX_BETWEEN_REGIONS
                   ? seat->body
                   : mcx_parent_of(&thread->records, thread->stack.top->path),
               seat, MCX_SEAT_WORK);
}

void mcx_team_resume(const struct mcx_stay *stay)
{
    struct mcx_thread *thread = thread_of(stay);
    if (!thread)
        return;
    const uint64_t now = charge(thread);
    pop(thread, stay->slot);
    if (thread != stay->thread || !stay->seat)
        return;
    set_phase(stay->seat, stay->phase, stay->phase == MCX_SEAT_WORK ? thread->clock.last : now);
    if (stay->phase == MCX_SEAT_EDGES && stay->seat->member)
        note_finish(stay->seat, now);
}

static uint64_t idle_since_run(const struct mcx_seat *seat, uint64_t now)
{
    return seat->phase == MCX_SEAT_EDGES ? mcx_excess(now, seat->since + mcx_seat_spell(seat, now))
                                         : 0;
}

void mcx_team_quit(struct mcx_thread *thread)
{
    struct mcx_seat *seat = current_seat(thread);
    if (seat)
        seat->counters[MCX_SEAT_IDLE] += idle_since_run(seat, mcx_timer_read());
}

uint32_t mcx_team_seats(const struct mcx_thread *thread)
{
    const struct mcx_seating *seating = MCX_LOAD(thread->team.seating);
    return seating ? MCX_LOAD(seating->seats.pool.count) : 0;
}

uint64_t mcx_team_counter(const struct mcx_thread *thread, uint32_t number)
{
    const struct mcx_seat *seat =
        MCX_AT(thread->team.seating->seats.pool, mcx_seat, number / MCX_SEAT_COUNTERS);
    const enum mcx_seat_counter counter = number % MCX_SEAT_COUNTERS;
    const uint64_t sum = mcx_load_64(&seat->counters[counter]);
    if (!MCX_LOAD(seat->owner))
        return sum;
    // A thread that has ended did no more work, but its team may have.
    const bool running = seat->owner == thread->identity.owners &&
                         MCX_LOAD(thread->identity.stage) == MCX_THREAD_RUNNING;
    const uint64_t now = running || seat->phase == MCX_SEAT_EDGES ? mcx_timer_read() : seat->since;
    if (counter == MCX_SEAT_LONGEST && seat->member == 0)
        return sum + mcx_excess(now, seat->joined_at);
    if (counter == MCX_SEAT_IDLE && running)
        return sum + idle_since_run(seat, now);
    return sum + (counter == seat->phase ? mcx_seat_spell(seat, now) : 0);
}
