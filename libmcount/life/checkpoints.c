#include "libmcount/life/checkpoints.h"

#include "libmcount/base/detour.h"
#include "libmcount/base/options.h"
#include "libmcount/base/timer.h"
#include "libmcount/base/tuning.h"
#include "libmcount/life/window.h"
#include "libmcount/output/dump.h"
#include "libmcount/output/history.h"
#include "libmcount/output/naming.h"
#include "libmcount/output/slices.h"
#include "libmcount/track/identity.h"
#include "libmcount/track/pulse.h"
#include "libmcount/track/recording.h"

static uint64_t pulse_ns; // 0 if there are no checkpoints
static uint64_t size_at_latest_ns;
static uint64_t began_ticks; // the latest checkpoint, by the timer
static bool guest;

// What a checkpoint is likely to cost, to go by the number of records.
static uint64_t size_ns(void)
{
    enum { FIXED_NS = 500000, RECORD_NS = 100, FUNCTION_NS = 300 };
    uint64_t cost = FIXED_NS + (uint64_t)FUNCTION_NS * mcx_function_count();
    MCX_EACH_THREAD (thread)
        cost +=
            (uint64_t)RECORD_NS * (thread->records.arcs.count + thread->records.edges.pool.count +
                                   thread->records.paths.pool.count);
    return cost;
}

static uint64_t next_cost_ns(void)
{
    const uint64_t known = mcx_history->checkpoints ? size_at_latest_ns : 0;
    return mcx_history->latest.cost_ns + mcx_excess(size_ns(), known);
}

static bool has_nothing_new(void)
{
    return mcx_recording->paused && mcx_recording->changes == mcx_history->latest.changes;
}

static bool is_due(bool after_call)
{
    const uint64_t now = mcx_timer_system(), cost = next_cost_ns();
    const uint64_t since = now - mcx_history->latest.began, age = now - mcx_history->started;
    const uint64_t cpu =
        mcx_excess(mcx_sys_clock(CLOCK_PROCESS_CPUTIME_ID), mcx_history->latest.process_cpu_ns);
    const bool earned = cost <= cpu / MCX_CPU_PER_CHECKPOINT;
    const bool worth_a_call =
        guest && (earned || mcx_history->checkpoints < MCX_FREE_PLUGIN_CHECKPOINTS);
    mcx_pulse_follow_calls(worth_a_call);
    if (after_call && worth_a_call)
        return true;
    // The user's period holds, as long as the program gets most of the time.
    if (mcx_options->checkpoints == MCX_ON)
        return since >= mcx_max(mcx_options->interval_ns, 4 * mcx_history->latest.cost_ns);
    // The first few come early, for a short run that leaves unseen.
    if (since >= MCX_CHECKPOINT_PERIOD_NS ? earned || cost <= since / MCX_WALL_PER_CHECKPOINT
                                          : earned && since >= age / 2)
        return true;
    if (!mcx_history->checkpoints)
        return age >= MCX_LATEST_FIRST_CHECKPOINT_NS;
    return since / MCX_MS >= MCX_LONGEST_CHECKPOINT_PERIOD_MS &&
           cost <= cpu / MCX_LEAST_CPU_PER_CHECKPOINT;
}

static void write_slice(void *unused)
{
    (void)unused;
    if (!mcx_slices_are_under_way()) {
        size_at_latest_ns = size_ns();
        began_ticks = mcx_timer_read();
    }
    mcx_dump(MCX_FOR_CHECKPOINT, 0);
    mcx_pulse_set_period(mcx_slices_are_under_way() ? mcx_min(MCX_BETWEEN_SLICES_NS, pulse_ns)
                                                    : pulse_ns);
}

static void on_pulse(bool after_call)
{
    if (mcx_slices_are_under_way() || mcx_window_follow() ||
        (!has_nothing_new() && is_due(after_call)))
        mcx_call_with_room(write_slice, NULL);
}

static bool is_wanted_at_rest(uint64_t blocked_at)
{
    return pulse_ns && !has_nothing_new() && (int64_t)(blocked_at - began_ticks) >= 0;
}

uint64_t mcx_checkpoints_patience_ns(uint64_t blocked_at)
{
    if (mcx_slices_are_under_way())
        return MCX_BETWEEN_SLICES_NS;
    if (!is_wanted_at_rest(blocked_at))
        return 0;
    // This is asked at each wait, so it does without the threads' list.
    const uint64_t cost =
        mcx_max(mcx_history->latest.cost_ns, (uint64_t)1000 * mcx_function_count());
    const uint64_t earned_after =
        mcx_options->checkpoints == MCX_ON
            ? mcx_options->interval_ns
            : mcx_min(cost * MCX_WALL_PER_CHECKPOINT, (uint64_t)MCX_MOST_PATIENCE_MS * MCX_MS);
    return mcx_max(MCX_LEAST_PATIENCE_NS, earned_after + MCX_LEAST_PATIENCE_NS / 2);
}

void mcx_checkpoints_at_rest(uint64_t blocked_at)
{
    if (mcx_slices_are_under_way() || is_wanted_at_rest(blocked_at))
        mcx_call_with_room(write_slice, NULL);
}

void mcx_checkpoints_start(void)
{
    if (mcx_options->checkpoints == MCX_OFF || mcx_output_is_device())
        return;
    const bool asked = mcx_options->checkpoints == MCX_ON;
    pulse_ns = mcx_min(asked ? mcx_max(mcx_options->interval_ns / 8, MCX_MS / 10) : UINT64_MAX,
                       MCX_PULSE_NS);
    mcx_pulse_start(on_pulse, pulse_ns);
}

void mcx_checkpoints_follow_calls(void)
{
    guest = true;
    mcx_pulse_follow_calls(true);
}
