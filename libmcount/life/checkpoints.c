#include "libmcount/life/checkpoints.h"

#include "libmcount/base/detour.h"
#include "libmcount/base/options.h"
#include "libmcount/base/timer.h"
#include "libmcount/output/dump.h"
#include "libmcount/output/history.h"
#include "libmcount/output/naming.h"
#include "libmcount/track/identity.h"
#include "libmcount/track/pulse.h"
#include "libmcount/track/recording.h"

enum {
    MS = 1000000,
    PERIOD_NS = 1000 * MS,
    LATEST_FIRST_NS = 1800 * MS,
    PULSE_NS = 40 * MS,
    HEARTBEAT_NS = 100 * MS,
    CPU_PER_COST = 125,  // so that they take under 1% of the CPU time,
    WALL_PER_COST = 500, // or of a process that is mostly idle, 0.2% of one CPU
    FREE_AFTER_CALLS = 8,
};

static bool guest;

// The profile may have grown since the last one.
static uint64_t next_cost_ns(void)
{
    enum { FIXED_NS = 500000, RECORD_NS = 150, FUNCTION_NS = 1000 };
    uint64_t cost = FIXED_NS + (uint64_t)FUNCTION_NS * mcx_function_count();
    MCX_EACH_THREAD (thread)
        cost +=
            (uint64_t)RECORD_NS * (thread->records.arcs.count + thread->records.links.pool.count +
                                   thread->records.paths.pool.count);
    return mcx_max(cost, mcx_history->latest.cost_ns);
}

static bool is_due(bool after_call)
{
    const uint64_t now = mcx_timer_system(), cost = next_cost_ns();
    const uint64_t since = now - mcx_history->latest.ended, age = now - mcx_history->started;
    const uint64_t cpu = mcx_sys_clock(CLOCK_PROCESS_CPUTIME_ID);
    const uint64_t spent = mcx_history->checkpoint_ns + cost;
    const bool earned = spent <= cpu / CPU_PER_COST;
    const bool worth_a_call = guest && (earned || mcx_history->checkpoints < FREE_AFTER_CALLS);
    mcx_pulse_follow_calls(worth_a_call);
    if (after_call && worth_a_call)
        return true;
    // The user's period holds, as long as the program gets most of the time.
    if (mcx_options->checkpoints == MCX_ON)
        return since >= mcx_max(mcx_options->interval_ns, 3 * mcx_history->latest.cost_ns);
    // Work that is followed by a long sleep gets no later chance, so the first few come early.
    if (earned && cpu >= 2 * mcx_history->latest.process_cpu_ns)
        return true;
    return (since >= PERIOD_NS && (earned || spent <= age / WALL_PER_COST)) ||
           (!mcx_history->checkpoints && age >= LATEST_FIRST_NS);
}

static void write_checkpoint(void *unused)
{
    (void)unused;
    mcx_dump(MCX_FOR_CHECKPOINT, 0);
}

static void on_pulse(bool after_call)
{
    const bool unchanged =
        mcx_recording->paused && mcx_recording->changes == mcx_history->latest.changes;
    if (!unchanged && is_due(after_call))
        mcx_call_with_room(write_checkpoint, NULL);
}

void mcx_checkpoints_start(void)
{
    if (mcx_options->checkpoints == MCX_OFF || mcx_output_is_device())
        return;
    const bool asked = mcx_options->checkpoints == MCX_ON;
    const uint64_t look = asked ? mcx_max(mcx_options->interval_ns / 8, MS / 10) : UINT64_MAX;
    mcx_pulse_start(on_pulse, mcx_min(look, PULSE_NS));
}

void mcx_checkpoints_follow_calls(void)
{
    guest = true;
    mcx_pulse_follow_calls(true);
}
