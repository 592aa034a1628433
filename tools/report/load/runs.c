#include "tools/report/load/runs.h"

#include <inttypes.h>

#include "tools/common/accuracy.h"
#include "tools/common/terminal.h"

// With fewer samples, a share of 10% is uncertain by over 4 points, at two standard deviations.
enum { ENOUGH_SAMPLES = 200 };
enum { ENOUGH_PERCENT = 85 };

// An idle helper is on a CPU for under one part in this many of its life, and has under that part
// of the CPU time of the run's busiest process.
enum { HELPER_ONE_IN = 20 };

static void add(struct run_sums *sums, uint64_t *sum, uint64_t amount)
{
    // The largest value stands for "not counted" in a report.
    sums->overflowed |= __builtin_add_overflow(*sum, amount, sum) || *sum == UINT64_MAX;
}

static void keep_least(uint64_t *least, uint64_t time)
{
    if (time && (!*least || time < *least))
        *least = time;
}

static void add_columns(struct run_sums *sums, const struct mcx_profile *p)
{
    add(sums, &sums->cost, p->run.overhead);
    add(sums, &sums->cost, p->run.outside);
    EACH_IN (path, p->paths, p->path_count) {
        add(sums, &sums->cost, path->self);
        add(sums, &sums->path_calls, path->calls);
    }
    EACH_IN (arc, p->arcs, p->arc_count)
        add(sums, &sums->arc_calls, arc->calls);
    EACH_IN (region, p->regions, p->region_count) {
        add(sums, &sums->region_count, region->count);
        add(sums, &sums->region_ns, region->total_ns);
        add(sums, &sums->region_unclosed, region->unclosed);
    }
    EACH_IN (row, p->parallels, p->parallel_count) {
        add(sums, &sums->parallel_runs, row->runs);
        add(sums, &sums->parallel_ns,
            row->work_ns + row->barrier_ns + row->lock_ns + row->longest_ns);
    }
}

static void add_elapsed(struct run_sums *sums, const struct mcx_profile *p)
{
    add(sums, &sums->cost_and_wait, p->run.overhead + p->run.outside);
    EACH_IN (path, p->paths, p->path_count)
        add(sums, &sums->cost_and_wait, path->self + path->wait);
    EACH_IN (thread, p->threads, p->thread_count)
        add(sums, &sums->cost_and_wait, thread->outside_wait);
    EACH_IN (it, p->waits, p->wait_count)
        add(sums, &sums->blocking_calls, it->count);
    EACH_IN (spread, p->spreads, p->spread_count)
        add(sums, &sums->timed_calls, spread->count);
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
    EACH_IN (loss, p->losses, p->loss_count) {
        if (mcx_loss_text(loss->kind))
            add(sums, &sums->losses[loss->kind], loss->amount);
        else if (loss->amount)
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
    else if (life != LIFE_ENDED && life != LIFE_WINDOW && sums->lives[life]++ == 0)
        model_note(model, "%s", as_sentence(life_describe(run, life)));
    const char *successor = describe_successor(run);
    if (successor && model->processes.count == 1)
        model_note(model, "%s", as_sentence(successor));
    all->cut_short |= life_lacks_end(life);
    all->running |= life_goes_on(life);
    all->window |= life == LIFE_WINDOW;
    sums->windows += life == LIFE_WINDOW;
    keep_least(&all->started_at_ns, run->started_at_ns);
    all->written_at_ns = max_of(all->written_at_ns, run->written_at_ns);
    all->longest_pause_ns = max_of(all->longest_pause_ns, run->longest_pause_ns);
    add(sums, &all->checkpoints, run->checkpoints);
    add(sums, &all->checkpoint_ns, run->checkpoint_ns);
}

struct span {
    uint64_t first_ns; // since the epoch
    uint64_t last_ns;
    uint64_t epoch_ns;
    uint64_t longest_ns;
    uint64_t busiest_ns;
    size_t processes;
};

static bool is_mostly_idle(const struct mcx_run *run)
{
    return run->cpu_ns < run->wall_ns / HELPER_ONE_IN;
}

static struct span *find_spans(struct model *model, const struct sources *sources)
{
    struct span *spans = xcalloc(model->runs, sizeof *spans);
    EACH (it, sources->list) {
        const struct mcx_run *run = &it->run;
        struct span *span = &spans[it->number];
        keep_least(&span->first_ns, run->started_at_ns);
        keep_least(&span->epoch_ns, mcx_run_origin(run));
        span->last_ns = max_of(span->last_ns, run->written_at_ns);
        span->longest_ns = max_of(span->longest_ns, run->wall_ns);
        span->busiest_ns = max_of(span->busiest_ns, is_mostly_idle(run) ? 0 : run->cpu_ns);
        span->processes++;
    }
    EACH_IN (span, spans, model->runs) {
        if (span->processes > 1 && span->first_ns && span->last_ns > span->first_ns)
            span->longest_ns = max_of(span->longest_ns, span->last_ns - span->first_ns);
        model->wall_ns += span->longest_ns;
    }
    return spans;
}

void add_processes(struct model *model, const struct sources *sources)
{
    SCOPED struct span *spans = find_spans(model, sources);
    size_t with_waits = 0;
    size_t with_slow_calls = 0;
    model->metric = (enum mcx_metric)sources->list.rows->run.metric;
    EACH (it, sources->list) {
        const struct mcx_run *run = &it->run;
        const struct span *span = &spans[it->number];
        if (run->metric != model->metric)
            die("cannot merge %s: it measures %s, and the profiles before it measure %s", it->file,
                mcx_metrics[run->metric].name, mcx_metrics[model->metric].name);
        with_waits += run->flags & MCX_RUN_WAITS && run->metric == MCX_METRIC_CPU;
        with_slow_calls += run->elapsed_ns > 0;
        TABLE_APPEND(model->processes, .pid = run->pid, .title = it->title, .rank = run->rank,
                     .run = it->number, .epoch_ns = span->epoch_ns,
                     .start_ns = mcx_run_origin(run) ? mcx_run_origin(run) - span->epoch_ns : 0,
                     .cpu_ns = run->cpu_ns, .wall_ns = run->wall_ns,
                     .sample_cost = run->samples ? run->total / run->samples : 0, .hottest = NO_ROW,
                     .helper = !run->rank && is_mostly_idle(run) &&
                               run->cpu_ns < span->busiest_ns / HELPER_ONE_IN);
    }
    // Figures from only some of the profiles would mislead.
    model->has_waits = with_waits == sources->list.count;
    model->has_slow_calls = with_slow_calls == sources->list.count;
    if ((with_waits && !model->has_waits) || (with_slow_calls && !model->has_slow_calls))
        model_note(model, "Waiting, percentiles and slow calls are left out where some of the "
                          "profiles do not record them.");
}

void add_run(struct model *model, struct run_sums *sums, const struct source *source)
{
    const struct mcx_profile *profile = &source->profile;
    const struct mcx_run *run = &profile->run;
    if (source->newer) {
        model->life.newer_checkpoint = source->newer;
        model_note(model, "%s is a later profile of this run.", source->newer);
    }
    add_columns(sums, profile);
    add_elapsed(sums, profile);
    add(sums, &model->overhead, run->overhead);
    add(sums, &model->cpu_ns, run->cpu_ns);

    add(sums, &model->samples, run->samples);
    add_corrections(&model->corrections, sums, run);
    model->unredirected |= has_unredirected_functions(profile);
    model->light |= (run->flags & MCX_RUN_LIGHT) != 0;
    model->sampled |= (run->flags & MCX_RUN_LINES) != 0;
    note_circumstances(model, sums, profile);
    add_life(model, sums, profile);
    if (sums->overflowed)
        die("cannot merge %s: a sum would pass 2^64", source->file);
}

static void note_coverage(struct model *model)
{
    double all = 0;
    double placed = 0;
    EACH (path, model->paths)
        if (model->functions.rows[path->function].kind != FUNCTION_RUNTIME)
            all += (double)path->self;
    EACH (spot, model->spots)
        placed += (double)spot->cost;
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
    EACH (function, model->functions)
        count += is_patched(function);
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
        [LIFE_WRITE_FAILED] = "of programs that could not write their last"};
    // Each process has a window of its own, and the note gives the span of them all.
    const struct mcx_run window = {.flags = MCX_RUN_WINDOW,
                                   .wall_ns = model->wall_ns,
                                   .written_at_ns = model->life.written_at_ns};
    if (model->life.window && model->runs == 1)
        model_note(model, "%s", as_sentence(life_describe(&window, LIFE_WINDOW)));
    else if (model->life.window)
        model_note(model, "%zu of the %zu profiles are windows.", sums->windows,
                   model->processes.count);
    for (size_t life = 0; life < LIVES; life++)
        if (sums->lives[life] > 1)
            model_note(model, "%zu of the %zu profiles are %s.", sums->lives[life],
                       model->processes.count, plurals[life]);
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
