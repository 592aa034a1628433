#include "libmcount/output/history.h"

#include "gmon/presence.h"
#include "libmcount/base/options.h"
#include "libmcount/base/process.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/timer.h"
#include "libmcount/track/recording.h"

#define WRITES ((UINT64_C(1) << MCX_RUN_WRITE_BITS) - 1)

static struct mcx_history history;
const struct mcx_history *const mcx_history = &history;

static void find_relatives(void)
{
    struct mcx_process process = mcx_process_look_up(mcx_sys_read_text, 0);
    history.family = mcx_options->job ? mcx_options->job : history.id;
    history.machine = mcx_machine_key(mcx_sys_read_text);
    history.process = process.key;
    for (size_t i = 0; i < MCX_ANCESTORS && process.parent; i++) {
        process = mcx_process_look_up(mcx_sys_read_text, process.parent);
        history.ancestors[i] = process.key;
    }
}

void mcx_history_start(void)
{
    const uint64_t now = mcx_sys_clock(CLOCK_REALTIME);
    const uint64_t hash = mcx_mix(mcx_mix((uint64_t)mcx_process_id(), now), mcx_timer_read());
    history = (struct mcx_history){.id = (hash | (WRITES + 1)) & ~WRITES,
                                   .started_at = now,
                                   .started = mcx_timer_system(),
                                   .family = history.family};
    history.latest.began = history.started;
    if (!mcx_process_was_forked())
        find_relatives();
}

void mcx_history_stamp(struct mcx_run *run)
{
    // Most forked children never write, so a fork is spared this.
    if (!history.machine) {
        history.machine = mcx_machine_key(mcx_sys_read_text);
        history.process = mcx_process_look_up(mcx_sys_read_text, 0).key;
    }
    history.id = (history.id & ~WRITES) | ((history.id + 1) & WRITES);
    run->id = history.id;
    run->pid = (uint64_t)mcx_process_id();
    run->flags |= mcx_options->job ? MCX_RUN_NAMED_JOB : 0U;
    run->rank = mcx_process_was_forked() ? 0 : mcx_options->rank_plus_one;
    run->ranks = mcx_options->ranks;
    run->family = history.family;
    run->machine = history.machine;
    run->process = history.process;
    for (size_t i = 0; i < MCX_ANCESTORS; i++)
        run->ancestors[i] = history.ancestors[i];
    run->started_at_ns = history.started_at;
    run->written_at_ns = mcx_sys_clock(CLOCK_REALTIME);
    run->resets = mcx_recording->resets;
    run->checkpoints = history.checkpoints;
    run->checkpoint_ns = history.checkpoint_ns;
    run->longest_pause_ns = history.longest_pause_ns;
}

void mcx_history_begin_checkpoint(void)
{
    history.latest.began = mcx_timer_system();
    history.latest.process_cpu_ns = mcx_sys_clock(CLOCK_PROCESS_CPUTIME_ID);
    history.latest.cost_ns = 0;
    history.latest.changes = mcx_recording->changes;
    history.checkpoints++;
}

void mcx_history_note_slice(uint64_t pause_ns, uint64_t cpu_ns)
{
    history.latest.cost_ns += cpu_ns;
    history.checkpoint_ns += cpu_ns;
    history.longest_pause_ns = mcx_max(history.longest_pause_ns, pause_ns);
}
