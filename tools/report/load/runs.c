#include "tools/report/load/runs.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/accuracy.h"
#include "tools/common/terminal.h"

// With fewer, a share of 10% is uncertain by over 4 points, at two standard deviations.
enum { ENOUGH_SAMPLES = 200 };
enum { ENOUGH_PERCENT = 85 };

static void add(struct run_sums *sums, uint64_t *sum, uint64_t amount)
{
    // The largest value stands for "not counted" in a report.
    sums->overflowed |= __builtin_add_overflow(*sum, amount, sum) || *sum == UINT64_MAX;
}

static void add_columns(struct run_sums *sums, const struct mcx_profile *p)
{
    add(sums, &sums->cost, p->run.overhead);
    add(sums, &sums->cost, p->run.outside);
    for (size_t i = 0; i < p->path_count; i++) {
        add(sums, &sums->cost, p->paths[i].self);
        add(sums, &sums->path_calls, p->paths[i].calls);
    }
    for (size_t i = 0; i < p->arc_count; i++)
        add(sums, &sums->arc_calls, p->arcs[i].calls);
    for (size_t i = 0; i < p->region_count; i++) {
        add(sums, &sums->region_count, p->regions[i].count);
        add(sums, &sums->region_ns, p->regions[i].total_ns);
        add(sums, &sums->region_unclosed, p->regions[i].unclosed);
    }
    for (const struct mcx_parallel_row *row = p->parallels; row < p->parallels + p->parallel_count;
         row++) {
        add(sums, &sums->parallel_runs, row->runs);
        add(sums, &sums->parallel_ns,
            row->work_ns + row->barrier_ns + row->lock_ns + row->longest_ns);
    }
}

static void add_elapsed(struct model *model, struct run_sums *sums, const struct mcx_profile *p)
{
    add(sums, &sums->cost_and_wait, p->run.overhead + p->run.outside);
    for (size_t i = 0; i < p->path_count; i++)
        add(sums, &sums->cost_and_wait, p->paths[i].self + p->paths[i].wait);
    for (size_t i = 0; i < p->thread_count; i++)
        add(sums, &sums->cost_and_wait, p->threads[i].outside_wait);
    for (size_t i = 0; i < p->wait_count; i++)
        add(sums, &sums->blocking_calls, p->waits[i].count);
    for (size_t i = 0; i < p->spread_count; i++)
        add(sums, &sums->timed_calls, p->spreads[i].count);
    sums->with_waits += p->run.flags & MCX_RUN_WAITS && p->run.metric == MCX_METRIC_CPU;
    sums->with_slow_calls += p->run.elapsed_ns || p->spread_count || p->slow_call_count;
    // Figures from only some of the profiles would mislead.
    model->has_waits = sums->with_waits == model->profiles;
    model->has_slow_calls = sums->with_slow_calls == model->profiles;
}

static void add_corrections(struct corrections *corrections, struct run_sums *sums,
                            const struct mcx_run *run)
{
    if (!records_corrections(run))
        return;
    corrections->profiles++;
    add(sums, &corrections->stretched_ns, run->stretched_ns);
    add(sums, &corrections->padded_ns, run->padded_ns);
    add(sums, &corrections->startup_ns, run->startup_ns);
}

static void note_circumstances(struct model *model, struct run_sums *sums,
                               const struct mcx_profile *p)
{
    for (size_t i = 0; i < p->loss_count; i++) {
        if (mcx_loss_text(p->losses[i].kind))
            add(sums, &sums->losses[p->losses[i].kind], p->losses[i].amount);
        else if (p->losses[i].amount)
            model_note(model, "Data was lost, of a kind that only a later release can name.");
    }
    if (p->run.signal)
        model_note(model, "The program was ended by signal %" PRIu64 ".", p->run.signal);
    if (p->run.flags & MCX_RUN_PARTIAL)
        model_note(model, "Profiling was paused or reset, so this covers part of the run.");
}

static void add_life(struct model *model, struct run_sums *sums, const struct mcx_profile *profile)
{
    const struct mcx_run *run = &profile->run;
    struct life_sums *all = &model->life;
    enum life life = life_of(profile);
    if (life == LIFE_DUMPED)
        model_note(model, "The profile was written while the program was still running.");
    else if (life != LIFE_ENDED && sums->lives[life]++ == 0)
        model_note(model, "%s", intern_and_free(life_sentence(run, life)));
    char *successor = describe_successor(run);
    if (successor)
        model_note(model, "%c%s.", toupper((unsigned char)*successor), successor + 1);
    free(successor);
    all->cut_short |= life_lacks_end(life);
    all->running |= life_goes_on(life);
    all->window |= life == LIFE_WINDOW;
    if (run->started_at_ns && (!all->started_at_ns || run->started_at_ns < all->started_at_ns))
        all->started_at_ns = run->started_at_ns;
    if (run->written_at_ns > all->written_at_ns)
        all->written_at_ns = run->written_at_ns;
    if (run->longest_pause_ns > all->longest_pause_ns)
        all->longest_pause_ns = run->longest_pause_ns;
    add(sums, &all->checkpoints, run->checkpoints);
    add(sums, &all->checkpoint_ns, run->checkpoint_ns);
}

void add_run(struct model *model, struct run_sums *sums, const struct mcx_profile *profile,
             const char *file, size_t index)
{
    const struct mcx_run *run = &profile->run;
    if (model->profiles++ > 0 && run->metric != model->metric)
        die("cannot merge %s: it measures %s, and the profiles before it measure %s", file,
            mcx_metrics[run->metric].name, mcx_metrics[model->metric].name);
    model->metric = (enum mcx_metric)run->metric;
    if (index == model->runs.count)
        TABLE_APPEND(model->runs, run->pid, run->cpu_ns, run->wall_ns,
                     run->samples ? run->total / run->samples : 0);
    add_columns(sums, profile);
    add_elapsed(model, sums, profile);
    add(sums, &model->overhead, run->overhead);
    add(sums, &model->cpu_ns, run->cpu_ns);
    add(sums, &model->wall_ns, run->wall_ns);
    add(sums, &model->samples, run->samples);
    add_corrections(&model->corrections, sums, run);
    model->unredirected |= has_unredirected_functions(profile);
    model->light |= (run->flags & MCX_RUN_LIGHT) != 0;
    model->sampled |= (run->flags & MCX_RUN_LINES) != 0;
    note_circumstances(model, sums, profile);
    add_life(model, sums, profile);
    if (sums->overflowed)
        die("cannot merge %s: a sum would pass 2^64", file);
}

static void note_coverage(struct model *model)
{
    double all = 0;
    double placed = 0;
    for (size_t i = 0; i < model->paths.count; i++)
        if (model->functions.rows[model->paths.rows[i].function].kind != FUNCTION_RUNTIME)
            all += (double)model->paths.rows[i].self;
    for (size_t i = 0; i < model->spots.count; i++)
        placed += (double)model->spots.rows[i].cost;
    if (100 * placed < ENOUGH_PERCENT * all)
        model_note(model, "Lines, inlined and library functions cover only %.0f%% of the cost: %s.",
                   100 * placed / all,
                   model->metric == MCX_METRIC_WALL ? "waiting is never sampled"
                                                    : "the rest was not sampled");
}

static void note_correction(struct model *model, uint64_t ns, uint64_t total_ns, const char *what)
{
    if (is_significant(ns, total_ns))
        model_note(model, "%" PRIu64 " ms %s.", ns / 1000000, what);
}

static size_t note_patched(struct model *model)
{
    size_t count = 0;
    for (size_t i = 0; i < model->functions.count; i++)
        count += is_patched(&model->functions.rows[i]);
    if (count)
        model_note(model,
                   "Light mode stopped counting %zu patched function%s: counts of calls to %s are "
                   "lower bounds, and give no cost per call.",
                   count, count == 1 ? "" : "s", count == 1 ? "it" : "them");
    return count;
}

void note_runs(struct model *model, const struct run_sums *sums)
{
    static const char *const plurals[LIVES] = {
        [LIFE_EXEC] = "of programs that ended by exec",
        [LIFE_RUNNING] = "of processes that still run",
        [LIFE_CUT_SHORT] = "of runs that were cut short",
        [LIFE_ELSEWHERE] = "of processes that run elsewhere",
        [LIFE_UNKNOWN] = "of runs elsewhere, whose ends are missing",
        [LIFE_WRITE_FAILED] = "of programs that could not write their last",
        [LIFE_WINDOW] = "windows"};
    for (size_t life = 0; life < LIVES; life++)
        if (sums->lives[life] > 1)
            model_note(model, "%zu of the %zu profiles are %s.", sums->lives[life], model->profiles,
                       plurals[life]);
    for (size_t i = 0; model->life.window && i < model->functions.count; i++)
        model->functions.rows[i].slowest_ns = 0;
    note_correction(model, model->corrections.stretched_ns, sums->cost,
                    "of difference between measured times and CPU time was spread over the "
                    "functions, so times are rough");
    note_correction(model, model->corrections.padded_ns, sums->cost,
                    "of " MCX_OUTSIDE_SYMBOL
                    " is in no thread's records: most likely, some threads met no hook");
    note_correction(model, model->corrections.startup_ns, sums->cost,
                    "of " MCX_OUTSIDE_SYMBOL " was spent before the runtime started");
    if ((sums->with_waits && !model->has_waits) ||
        (sums->with_slow_calls && !model->has_slow_calls))
        model_note(model, "Waiting, percentiles and slow calls are left out where some of the "
                          "profiles do not record them.");
    size_t patched = note_patched(model);
    if (model->unredirected)
        model_note(model,
                   "The times of -pg functions come from samples alone, because of "
                   "MCOUNTX_REDIRECT=0 or a sanitizer.%s",
                   patched ? "" : " Counts are exact.");
    for (uint64_t kind = 0; kind < MCX_LOSS_KINDS; kind++)
        if (sums->losses[kind])
            model_note(model, "%" PRIu64 " %s.", sums->losses[kind], mcx_loss_text(kind));
    if (model->spots.count == 0)
        return;
    note_coverage(model);
    if (model->samples < ENOUGH_SAMPLES)
        model_note(model,
                   "Lines, inlined and library functions rest on only %" PRIu64
                   " samples: run for longer, or merge runs.",
                   model->samples);
}
