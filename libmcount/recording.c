#include "libmcount/recording.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/sys.h"
#include "libmcount/hooks/cells.h"
#include "libmcount/options.h"
#include "libmcount/process.h"
#include "libmcount/timer.h"

// While recording, a counter's total is its reading less its base. While paused, it is minus its
// base.
static bool paused;
static bool partial;
static struct mcx_counter process_cpu;
static struct mcx_counter process_wall;

static int lock_owner;
static uint64_t mask_before_lock;

bool mcx_recording_lock(void)
{
    const struct mcx_timespec moment = {0, 100000};
    uint64_t mask = mcx_sys_block_signals();
    int tid = mcx_tid();
    while (!MCX_SWAP_IF(lock_owner, 0, tid)) {
        if (MCX_LOAD(lock_owner) == tid) {
            mcx_sys_restore_signals(mask);
            return false;
        }
        MCX_SYS(clock_nanosleep, CLOCK_MONOTONIC, 0, &moment, NULL);
    }
    mask_before_lock = mask;
    return true;
}

void mcx_recording_unlock(void)
{
    uint64_t mask = mask_before_lock;
    MCX_STORE(lock_owner, 0);
    mcx_sys_restore_signals(mask);
}

static uint64_t total(const struct mcx_counter *counter, uint64_t reading)
{
    uint64_t amount = (paused ? 0 : reading) - counter->base;
    // Time that was not yet charged when the base moved may have gone to another counter since.
    return (int64_t)amount > 0 ? amount : 0;
}

static void move_base(struct mcx_counter *counter, uint64_t reading, enum mcx_operation operation)
{
    if (operation == MCX_RESET)
        counter->base = paused ? 0 : reading;
    else
        counter->base += operation == MCX_PAUSE ? -reading : reading;
}

static void apply_to(struct mcx_counter *counter, enum mcx_operation operation)
{
    move_base(counter, mcx_load_64(&counter->value), operation);
}

static uint64_t read_ticks(const struct mcx_path *path, const struct mcx_clock_reading *clock)
{
    return mcx_load_64(&path->ticks.value) + (path == clock->account ? clock->uncharged : 0);
}

static uint64_t read_sampled(const struct mcx_state *thread, const struct mcx_path *path,
                             const struct mcx_clock_reading *clock)
{
    bool running = thread->sampler.state == MCX_SAMPLER_RUNNING;
    return path->sampled.value + (running ? read_ticks(path, clock) : 0);
}

static void apply_to_paths(struct mcx_state *thread, enum mcx_operation operation)
{
    const struct mcx_clock_reading clock = mcx_clock_read(thread);
    move_base(&thread->clock.cpu, clock.cpu_ns, operation);
    MCX_EACH (mcx_path, path, MCX_LOAD(thread->paths)) {
        move_base(&path->ticks, read_ticks(path, &clock), operation);
        move_base(&path->sampled, read_sampled(thread, path, &clock), operation);
        if (operation == MCX_PAUSE)
            path->slowest_before_pause = path->slowest;
        else if (operation == MCX_RESUME)
            path->slowest = path->slowest_before_pause;
        else
            path->slowest = path->slowest_before_pause = 0;
    }
}

static void apply_to_thread(struct mcx_state *thread, enum mcx_operation operation)
{
    apply_to_paths(thread, operation);
    apply_to(&thread->overhead, operation);
    apply_to(&thread->doubtful, operation);
    MCX_EACH (mcx_edge, edge, MCX_LOAD(thread->edges))
        move_base(&edge->counted, mcx_edge_counted(edge), operation);
    MCX_EACH (mcx_link, link, MCX_LOAD(thread->links)) {
        apply_to(&link->timed, operation);
        apply_to(&link->counted, operation);
    }
    MCX_EACH (mcx_hit, hit, MCX_LOAD(thread->hits)) {
        apply_to(&hit->count, operation);
        apply_to(&hit->weight, operation);
    }
    MCX_EACH (mcx_span, span, MCX_LOAD(thread->spans)) {
        apply_to(&span->count, operation);
        apply_to(&span->ticks, operation);
        if (operation == MCX_RESET) {
            span->shortest = UINT64_MAX;
            span->longest = 0;
            span->abandoned = 0;
        }
    }
}

static void apply(enum mcx_operation operation)
{
    MCX_EACH (mcx_state, thread, MCX_LOAD(mcx_threads))
        apply_to_thread(thread, operation);
    move_base(&process_cpu, mcx_sys_clock(CLOCK_PROCESS_CPUTIME_ID), operation);
    move_base(&process_wall, mcx_timer_system(), operation);
    if (operation == MCX_RESET)
        mcx_losses_reset();
    else
        paused = operation == MCX_PAUSE;
}

void mcx_recording_apply(enum mcx_operation operation)
{
    if (!mcx_process_owns_profile() || !mcx_recording_lock())
        return;
    if (operation == MCX_RESET || paused != (operation == MCX_PAUSE)) {
        partial = true;
        apply(operation);
    }
    mcx_recording_unlock();
}

void mcx_recording_start(void)
{
    partial = paused = mcx_options.paused;
    move_base(&process_wall, mcx_timer_system(), MCX_RESET);
}

void mcx_recording_forked(void)
{
    lock_owner = 0;
    apply(MCX_RESET);
    // The child's CPU clock started at the fork.
    process_cpu.base = 0;
    partial = paused;
}

bool mcx_recording_paused(void)
{
    return paused;
}

bool mcx_recording_partial(void)
{
    return partial;
}

uint64_t mcx_recorded(const struct mcx_counter *counter)
{
    return total(counter, mcx_load_64(&counter->value));
}

uint64_t mcx_recorded_calls(const struct mcx_edge *edge)
{
    return total(&edge->counted, mcx_edge_counted(edge));
}

uint64_t mcx_recorded_ticks(const struct mcx_path *path, const struct mcx_clock_reading *clock)
{
    return total(&path->ticks, read_ticks(path, clock));
}

uint64_t mcx_recorded_sampled_ticks(const struct mcx_state *thread, const struct mcx_path *path,
                                    const struct mcx_clock_reading *clock)
{
    return total(&path->sampled, read_sampled(thread, path, clock));
}

uint64_t mcx_recorded_slowest(const struct mcx_path *path)
{
    return paused ? path->slowest_before_pause : path->slowest;
}

uint64_t mcx_recorded_thread_cpu(const struct mcx_state *thread,
                                 const struct mcx_clock_reading *clock)
{
    return total(&thread->clock.cpu, clock->cpu_ns);
}

uint64_t mcx_recorded_cpu(void)
{
    return total(&process_cpu, mcx_sys_clock(CLOCK_PROCESS_CPUTIME_ID));
}

uint64_t mcx_recorded_wall(void)
{
    return total(&process_wall, mcx_timer_system());
}
