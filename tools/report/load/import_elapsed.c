// Imports what a profile knows of elapsed time: waiting, latency histograms and slow calls.

#include "tools/report/load/import.h"

// The model keeps this many of the longest slow calls, over all its processes.
enum { MOST_EPISODES = 100000 };

static void import_path_waits(const struct import *import)
{
    const struct mcx_profile *p = import->profile;
    struct model *model = import->model;
    SCOPED uint64_t *unnamed = xcalloc(p->path_count, sizeof *unnamed);
    for (size_t i = 0; i < p->path_count; i++) {
        struct path *path = &model->paths.rows[import->paths[i]];
        path->wait += unnamed[i] = p->paths[i].wait;
        model->threads.rows[path->thread].wait += p->paths[i].wait;
        if (p->paths[i].wait && p->paths[i].flags & MCX_PATH_WAIT_SPLIT)
            model->functions.rows[path->function].wait_split = true;
    }
    // In a window, a path may have given up some of the wait that its blocking calls explain.
    EACH_IN (wait, p->waits, p->wait_count) {
        uint64_t ns = min_of(wait->wait_ns, unnamed[wait->path]);
        if (ns == 0 || !p->strings[wait->call])
            continue;
        unnamed[wait->path] -= ns;
        size_t path = import->paths[wait->path];
        const char *call = intern(p->strings + wait->call);
        size_t row =
            TABLE_ENSURE(model->waits, KEY(path, (uintptr_t)call), .path = path, .call = call);
        model->waits.rows[row].count += wait->count;
        model->waits.rows[row].ns += ns;
    }
}

static const char *call_named(const struct import *import, uint64_t offset)
{
    return import->profile->strings[offset] ? intern(import->profile->strings + offset) : NULL;
}

static void import_thread_waits(const struct import *import)
{
    struct model *model = import->model;
    const struct mcx_run *run = &import->profile->run;
    const bool unfinished = run->signal || run->flags & (MCX_RUN_CHECKPOINT | MCX_RUN_DUMPED);
    for (size_t i = 0; i < import->profile->thread_count; i++) {
        const struct mcx_thread_row *from = &import->profile->threads[i];
        struct thread *thread = &model->threads.rows[import->threads[i]];
        thread->wait += from->outside_wait;
        thread->ready_known = from->flags & MCX_THREAD_READY_KNOWN;
        thread->ready_ns =
            thread->ready_known
                ? thread->ready_ns + min_of(from->ready_ns, thread->wait - thread->ready_ns)
                : 0;
        if (unfinished && from->blocked_ns > thread->stuck_ns) {
            thread->stuck_ns = from->blocked_ns;
            thread->stuck_path =
                from->blocked_path ? import->paths[from->blocked_path - 1] : NO_ROW;
            thread->stuck_call = call_named(import, from->blocked_call);
        }
        if (from->outside_wait == 0)
            continue;
        size_t path = model_path(model, import->threads[i], NO_ROW, model->outside_function);
        model->paths.rows[path].wait += from->outside_wait;
    }
}

static double bucket_start_ns(uint64_t bucket, uint64_t timer_hz)
{
    double ticks = (double)(4 + bucket % 4) * (double)(UINT64_C(1) << (bucket / 4 - 2));
    return ticks * 1e9 / (double)timer_hz;
}

static void import_spreads(const struct import *import)
{
    const struct mcx_profile *p = import->profile;
    uint64_t hz = p->run.timer_hz;
    for (size_t i = 0; hz && i < p->spread_count; i++) {
        const struct mcx_spread_row *from = &p->spreads[i];
        size_t function = import->functions[from->function];
        if (from->count == 0)
            continue;
        size_t row = TABLE_ENSURE(import->model->buckets, KEY(function, from->bucket, hz), function,
                                  bucket_start_ns(from->bucket, hz),
                                  bucket_start_ns(from->bucket + 1, hz), 0);
        import->model->buckets.rows[row].count += from->count;
    }
}

static void add_episode(const struct import *import, episode_table *episodes, struct episode it)
{
    it.process = import->process;
    it.start_ns += min_of(import->model->processes.rows[it.process].start_ns,
                          UINT64_MAX - it.start_ns - it.duration_ns);
    it.wait_ns = min_of(it.wait_ns, it.duration_ns);
    table_append(&episodes->any, &it, sizeof it);
    if (it.process > 0 && episodes->count / 2 >= MOST_EPISODES) {
        TABLE_SORT(*episodes, row, DOWN(row->duration_ns));
        episodes->count = MOST_EPISODES;
    }
}

static void import_slow_calls(const struct import *import)
{
    const struct mcx_profile *p = import->profile;
    struct model *model = import->model;
    EACH_IN (it, p->slow_calls, p->slow_call_count) {
        size_t path = import->paths[it->path];
        add_episode(import, &model->slow_calls,
                    (struct episode){path, 0, model->paths.rows[path].thread, it->start_ns,
                                     it->duration_ns, it->wait_ns, it->flags,
                                     call_named(import, it->call)});
    }
    EACH_IN (it, p->region_runs, p->region_run_count) {
        size_t region = import->regions[it->region];
        add_episode(import, &model->region_runs,
                    (struct episode){region, 0, model->regions.rows[region].thread, it->start_ns,
                                     it->duration_ns, it->wait_ns, it->flags, NULL});
    }
}

void import_elapsed(const struct import *import)
{
    if (import->model->has_waits) {
        import_path_waits(import);
        import_thread_waits(import);
    }
    if (import->model->has_slow_calls) {
        import_spreads(import);
        import_slow_calls(import);
    }
}
