#include "libmcount/output/build.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/options.h"
#include "libmcount/base/process.h"
#include "libmcount/base/timer.h"
#include "libmcount/base/tuning.h"
#include "libmcount/output/arcs.h"
#include "libmcount/output/baseline.h"
#include "libmcount/output/durations.h"
#include "libmcount/output/function_rows.h"
#include "libmcount/output/parallel_rows.h"
#include "libmcount/output/rows.h"
#include "libmcount/track/costs.h"
#include "libmcount/track/identity.h"

static uint64_t picoseconds(uint64_t cost)
{
    return mcx_ns_from_ticks(cost * 1000) / MCX_COST_UNIT;
}

// Servers write over their arguments to say what each process does.
static uint64_t add_title(struct mcx_draft *draft)
{
    char title[256] = "";
    mcx_sys_read_text("/proc/self/cmdline", title, sizeof title);
    size_t length = sizeof title - 1;
    for (; length > 0 && (!title[length - 1] || title[length - 1] == ' '); length--)
        title[length - 1] = '\0';
    for (size_t i = 0; i < length; i++)
        if (!title[i])
            title[i] = ' ';
    return mcx_draft_string(draft, title);
}

static void describe_run(struct mcx_profile *profile)
{
    struct mcx_run *run = &profile->run;
    bool pg = profile->function_count == 0 && MCX_ARCH_HAS_PG;
    for (size_t i = 0; i < profile->function_count; i++)
        pg |= !(profile->functions[i].flags & (MCX_FUNCTION_INSTRUMENT | MCX_FUNCTION_HOOKLESS));

    run->metric = mcx_options->metric;
    run->flags |= (mcx_options->exact || !MCX_ARCH_HAS_PG ? MCX_RUN_EXACT : 0U) |
                  (mcx_options->lines || mcx_counting_events() ? MCX_RUN_LINES : 0U) |
                  (mcx_timer_is_counter() ? 0U : MCX_RUN_SYSTEM_TIMER) |
                  (mcx_options->light ? MCX_RUN_LIGHT : 0U) |
                  (mcx_options->paused && mcx_recording->paused ? MCX_RUN_ON_CALL : 0U) |
                  (mcx_recording->partial ? MCX_RUN_PARTIAL : 0U) |
                  (mcx_process_was_forked() ? MCX_RUN_FORKED : 0U) |
                  (run->metric == MCX_METRIC_CPU ? MCX_RUN_WAITS : 0U) |
                  (pg && !mcx_redirecting() ? MCX_RUN_UNREDIRECTED : 0U);
    run->timer_hz = mcx_ticks_from_ns(1000000000);
    run->timed_call_ps = picoseconds(mcx_costs(!pg)->timed);
    run->counted_call_ps = mcx_counting_events() ? 0 : picoseconds(mcx_costs(!pg)->counted);
}

// What no thread has seen is the loader's, or that of threads that never met a hook.
static void add_up(struct mcx_run *run)
{
    run->total += run->overhead + run->outside;
    if (run->metric != MCX_METRIC_CPU)
        return;
    const uint64_t unseen = mcx_excess(run->cpu_ns, run->total);
    run->startup_ns = mcx_min(unseen, mcx_recorded_total(MCX_PROCESS_STARTUP));
    run->padded_ns = unseen - run->startup_ns;
    run->outside += unseen;
    run->total += unseen;
}

static uint64_t sum_of_threads(const struct mcx_draft *draft, enum mcx_column column)
{
    uint64_t amount = 0;
    for (size_t i = 0; i < draft->profile.thread_count; i++)
        amount += mcx_recorded(&draft->tallies[i].snapshot, column, 0);
    return amount;
}

// Too little to change the picture is not worth a warning.
static uint64_t notable_ms(const struct mcx_run *run, uint64_t ns)
{
    return ns >= (mcx_counting_events() ? run->cpu_ns : run->total) / 100 * MCX_LEAST_LOSS_PERCENT
               ? ns / 1000000
               : 0;
}

static uint64_t amount_lost(const struct mcx_draft *draft, enum mcx_loss_kind kind, uint64_t own_ns)
{
    const struct mcx_run *run = &draft->profile.run;
    if (kind == MCX_LOSS_JUMPS && !mcx_counting_events())
        return notable_ms(run, mcx_ns_from_ticks(sum_of_threads(draft, MCX_THREAD_DOUBTFUL)));
    if (kind == MCX_LOSS_SAMPLES)
        return notable_ms(run, sum_of_threads(draft, MCX_THREAD_UNSAMPLED));
    if (kind == MCX_LOSS_EVENTS && mcx_counting_events())
        return notable_ms(run,
                          mcx_excess(run->cpu_ns, own_ns + sum_of_threads(draft, MCX_THREAD_CPU) +
                                                      mcx_recorded_total(MCX_PROCESS_STARTUP)));
    uint64_t amount = mcx_lost(kind);
    for (size_t i = 0; kind == MCX_LOSS_REGION_OPENS && i < draft->profile.region_count; i++)
        amount += draft->profile.regions[i].unclosed;
    return amount;
}

// `own_ns` is the writer's part of the run's CPU time.
static void add_losses(struct mcx_draft *draft, uint64_t own_ns)
{
    struct mcx_profile *profile = &draft->profile;
    for (enum mcx_loss_kind kind = 0; kind < MCX_LOSS_KINDS; kind++) {
        const uint64_t amount = amount_lost(draft, kind, own_ns);
        if (amount)
            profile->losses[profile->loss_count++] = (struct mcx_loss){kind, amount};
    }
}

// Oldest first. A state that no thread has had yet is left out.
static bool take_snapshots(struct mcx_draft *draft)
{
    const struct mcx_thread *newest = mcx_threads();
    size_t count = 0;
    for (const struct mcx_thread *thread = newest; thread; thread = thread->identity.older)
        count++;
    if (!MCX_NEW_ARRAY(&draft->arena, draft->tallies, count))
        return false;
    draft->tallies += count;
    for (const struct mcx_thread *thread = newest; thread; thread = thread->identity.older) {
        if (!thread->identity.owners)
            continue;
        draft->profile.thread_count++;
        (--draft->tallies)->snapshot = mcx_snapshot_of(thread);
        mcx_steps(100);
    }
    return true;
}

bool mcx_draft_build(struct mcx_draft *draft, bool ended)
{
    struct mcx_run *run = &draft->profile.run;
    mcx_timer_refine(mcx_timer_read());
    // The work below is the runtime's, and the process pays for it.
    const uint64_t own_start = mcx_sys_clock(CLOCK_THREAD_CPUTIME_ID);
    if (!take_snapshots(draft))
        return false;
    run->cpu_ns = mcx_recorded_total(MCX_PROCESS_CPU);
    run->wall_ns = mcx_recorded_total(MCX_PROCESS_WALL);
    const uint64_t own_viewed = mcx_sys_clock(CLOCK_THREAD_CPUTIME_ID);

    for (size_t i = 0; i < draft->profile.thread_count; i++)
        if (!mcx_tally_take(&draft->tallies[i], &draft->arena))
            return false;
    if (!mcx_number_paths(draft) || !mcx_add_functions(draft) || !mcx_add_threads(draft, ended) ||
        !mcx_add_paths(draft) || !mcx_add_parallels(draft) || !mcx_add_arcs(draft) ||
        !mcx_add_durations(draft) ||
        !MCX_NEW_ARRAY(&draft->arena, draft->profile.losses, MCX_LOSS_KINDS))
        return false;
    describe_run(&draft->profile);
    run->title = add_title(draft);
    const uint64_t own_end = mcx_sys_clock(CLOCK_THREAD_CPUTIME_ID);
    // A checkpoint's work may be shared among threads, and shows in the next write.
    if (!mcx_recording->paused && !(run->flags & MCX_RUN_CHECKPOINT)) {
        run->cpu_ns += own_end - own_viewed;
        run->overhead += run->metric == MCX_METRIC_CPU ? own_end - own_start : 0;
    }
    add_up(run);
    add_losses(draft, own_end - own_start);
    return true;
}
