#include "libmcount/output/baseline.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/process.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/timer.h"
#include "libmcount/hooks/light.h"
#include "libmcount/output/launcher.h"
#include "libmcount/output/lock.h"
#include "libmcount/track/identity.h"
#include "libmcount/track/local.h"

// While recording, a counter's total is its reading less its base. While paused, it is minus its
// base.
struct bases {
    struct mcx_pool columns[MCX_COLUMNS];
};

static struct mcx_pool threads; // their bases, by number
static uint64_t total_bases[MCX_TOTALS];
static uint64_t startup_ns;

static uint64_t recorded(uint64_t reading, uint64_t base)
{
    uint64_t amount = (mcx_recording->paused ? 0 : reading) - base;
    // Time that was not yet charged when the base moved may have gone to another counter since.
    return (int64_t)amount > 0 ? amount : 0;
}

static uint64_t moved(uint64_t base, uint64_t reading, enum mcx_operation operation)
{
    if (operation == MCX_RESET)
        return mcx_recording->paused ? 0 : reading;
    return operation == MCX_PAUSE ? base - reading : base + reading;
}

static uint64_t base_of(const struct mcx_snapshot *snapshot, enum mcx_column column,
                        uint32_t number)
{
    const struct bases *bases =
        mcx_pool_find(&threads, snapshot->thread->identity.number, sizeof *bases);
    const uint64_t *base =
        bases ? mcx_pool_find(&bases->columns[column], number, sizeof *base) : NULL;
    return base ? *base : 0;
}

uint64_t mcx_recorded(const struct mcx_snapshot *snapshot, enum mcx_column column, uint32_t number)
{
    const uint64_t reading = mcx_counter(snapshot, column, number);
    return recorded(reading, mcx_recording->partial ? base_of(snapshot, column, number) : 0);
}

static uint64_t read_total(enum mcx_total total)
{
    if (total == MCX_PROCESS_CPU)
        return mcx_sys_clock(CLOCK_PROCESS_CPUTIME_ID) - mcx_launcher_ns();
    return total == MCX_PROCESS_WALL ? mcx_timer_system()
                                     : mcx_excess(startup_ns, mcx_launcher_ns());
}

uint64_t mcx_recorded_total(enum mcx_total total)
{
    return recorded(read_total(total), total_bases[total]);
}

static void move_column(struct bases *bases, const struct mcx_snapshot *snapshot,
                        enum mcx_column column, enum mcx_operation operation)
{
    for (uint32_t number = 0; number < mcx_column_length(snapshot, column); number++) {
        const uint64_t old = base_of(snapshot, column, number);
        const uint64_t wanted = moved(old, mcx_counter(snapshot, column, number), operation);
        uint64_t *base = wanted == old ? NULL
                                       : mcx_pool_reach(&bases->columns[column], &mcx_process_arena,
                                                        number, sizeof *base);
        if (base)
            *base = wanted;
    }
}

static void apply(enum mcx_operation operation)
{
    if (operation == MCX_RESET)
        mcx_losses_reset();
    MCX_EACH_THREAD (thread) {
        const struct mcx_snapshot snapshot = mcx_snapshot_of(thread);
        struct bases *bases =
            mcx_pool_reach(&threads, &mcx_process_arena, thread->identity.number, sizeof *bases);
        for (enum mcx_column column = 0; bases && column < MCX_COLUMNS; column++)
            move_column(bases, &snapshot, column, operation);
    }
    for (enum mcx_total total = 0; total < MCX_TOTALS; total++)
        total_bases[total] = moved(total_bases[total], read_total(total), operation);
    mcx_recording_change(operation);
    if (operation == MCX_RESUME)
        mcx_light_resume();
}

void mcx_baseline_apply(enum mcx_operation operation)
{
    if (!mcx_owns_profile() || !mcx_output_lock())
        return;
    if (operation == MCX_RESET || mcx_recording->paused != (operation == MCX_PAUSE))
        apply(operation);
    mcx_output_unlock();
}

void mcx_baseline_start(bool paused)
{
    mcx_recording_start(paused);
    threads = (struct mcx_pool){0};
    // A child's CPU clock started at the fork, and its thread has all of that.
    startup_ns = mcx_process_was_forked() ? 0 : mcx_sys_clock(CLOCK_PROCESS_CPUTIME_ID);
    total_bases[MCX_PROCESS_CPU] = total_bases[MCX_PROCESS_STARTUP] = 0;
    total_bases[MCX_PROCESS_WALL] = moved(0, mcx_timer_system(), MCX_RESET);
}
