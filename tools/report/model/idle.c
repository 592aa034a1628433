#include "tools/report/model/idle.h"

#include <fnmatch.h>
#include <stdlib.h>

enum { LEAST_POOL = 2 };

// A thread's time in one function.
struct stay {
    size_t thread;
    size_t function;
    uint64_t resting; // in calls that are made to wait for work
    uint64_t unclear; // in calls that may be, or in none that is known
};

// The threads of a process that spend their time waiting in one function.
struct pool {
    size_t process;
    size_t threads;
    uint64_t time;
};

struct survey {
    struct model *model;
    uint64_t *resting; // by path, as is the next
    uint64_t *unclear;
    uint64_t *lifetimes; // by thread
    TABLE(struct pool) pools;
};

static bool is_one_of(const char *patterns, const char *call)
{
    return fnmatch(patterns, call, FNM_EXTMATCH) == 0;
}

bool awaits_events(const char *call)
{
    return is_one_of("@(epoll_*wait*|?(p)poll|?(p)select*|accept?(4)|io_*getevents)", call);
}

bool awaits_work(const char *call)
{
    return awaits_events(call) ||
           is_one_of("@(?(pthread_)c?(o)nd_*wait|sem_*wait|sig*wait*|sigsuspend|pause|msgrcv|"
                     "mq_*receive)",
                     call);
}

// A helper process also rests between its rounds, or while its children work.
static bool may_await_work(const struct model *model, const struct path_wait *wait)
{
    return awaits_work(wait->call) || is_one_of("@(read?(v)|recv*|futex*|syscall)", wait->call) ||
           (process_of(model, model->paths.rows[wait->path].thread)->helper &&
            is_one_of("@(*sleep|wait*|system|pclose)", wait->call));
}

// Under the wall clock, any time that no sample saw may have been waiting.
static uint64_t off_cpu(const struct model *model, const struct path *path)
{
    if (model->metric != MCX_METRIC_WALL)
        return path->wait;
    bool runs = path->function == model->overhead_function || path->sampled > path->self / 10;
    return runs ? 0 : path->self - path->split;
}

static void classify(struct survey *it)
{
    const struct model *model = it->model;
    for (size_t i = 0; i < model->paths.count; i++) {
        const struct path *path = &model->paths.rows[i];
        bool between_jobs = path->function == model->outside_function && model->has_waits;
        (between_jobs ? it->resting : it->unclear)[i] = off_cpu(model, path);
        it->lifetimes[path->thread] += path->self + path->wait;
    }
    EACH (wait, model->waits) {
        if (awaits_work(wait->call))
            it->resting[wait->path] += wait->ns;
        if (awaits_work(wait->call) || !may_await_work(model, wait))
            it->unclear[wait->path] -= wait->ns;
    }
}

static bool is_idle_stay(const struct survey *it, const struct stay *stay)
{
    const struct thread *thread = &it->model->threads.rows[stay->thread];
    const struct process *process = process_of(it->model, stay->thread);
    uint64_t life = it->lifetimes[stay->thread];
    uint64_t time = stay->resting + stay->unclear;
    if (thread->tid == process->pid || thread->ready_ns > time / 2)
        return false;
    return stay->resting > life / 2 || (time > life - life / 10 && time > process->wall_ns / 2);
}

static void find_pools(struct survey *it)
{
    const struct model *model = it->model;
    SCOPED_TABLE(struct stay) stays = {0};
    for (size_t i = 0; i < model->paths.count; i++) {
        const struct path *path = &model->paths.rows[i];
        if (it->resting[i] + it->unclear[i] == 0)
            continue;
        size_t row = TABLE_ENSURE(stays, KEY(path->thread, path->function), .thread = path->thread,
                                  .function = path->function);
        stays.rows[row].resting += it->resting[i];
        stays.rows[row].unclear += it->unclear[i];
    }
    EACH (stay, stays) {
        if (!is_idle_stay(it, stay))
            continue;
        size_t process = model->threads.rows[stay->thread].process;
        size_t row = TABLE_ENSURE(it->pools, KEY(process, stay->function), .process = process);
        it->pools.rows[row].threads++;
        it->pools.rows[row].time += stay->resting + stay->unclear;
    }
}

// The wall clock cannot tell a waiting pool from a busy one. So the process's CPU time must be too
// little for the pool, and its other threads must have had the time to use it.
static void doubt_pools(struct survey *it)
{
    const struct model *model = it->model;
    SCOPED uint64_t *times = xcalloc(model->processes.count, sizeof *times);
    for (size_t i = 0; i < model->threads.count; i++)
        times[model->threads.rows[i].process] += it->lifetimes[i];
    EACH (pool, it->pools) {
        uint64_t cpu_ns = model->processes.rows[pool->process].cpu_ns;
        cpu_ns -= cpu_ns / 10;
        if (cpu_ns > pool->time / 2 || cpu_ns > times[pool->process] - pool->time)
            pool->threads = 0;
    }
}

static bool is_in_pool(const struct survey *it, const struct path *path)
{
    const struct thread *thread = &it->model->threads.rows[path->thread];
    size_t row = table_find(&it->pools.any, KEY(thread->process, path->function));
    const struct process *process = process_of(it->model, path->thread);
    return process->helper || (row != NO_ROW && it->pools.rows[row].threads >= LEAST_POOL &&
                               thread->tid != process->pid);
}

void find_idle(struct model *model)
{
    if (!model->has_waits && model->metric != MCX_METRIC_WALL)
        return;
    struct survey it = {.model = model,
                        .resting = xcalloc(model->paths.count, sizeof(uint64_t)),
                        .unclear = xcalloc(model->paths.count, sizeof(uint64_t)),
                        .lifetimes = xcalloc(model->threads.count, sizeof(uint64_t))};
    classify(&it);
    find_pools(&it);
    if (model->metric == MCX_METRIC_WALL)
        doubt_pools(&it);
    for (size_t i = 0; i < model->paths.count; i++) {
        struct path *path = &model->paths.rows[i];
        path->idle = is_in_pool(&it, path) ? it.resting[i] + it.unclear[i] : 0;
        if (model->functions.rows[path->function].flags & MCX_FUNCTION_IDLE)
            path->idle = model->metric == MCX_METRIC_WALL ? path->self : path->wait;
        model->threads.rows[path->thread].idle += path->idle;
    }
    EACH (wait, model->waits)
        wait->idle = model->paths.rows[wait->path].idle > 0 && may_await_work(model, wait);
    free(it.resting);
    free(it.unclear);
    free(it.lifetimes);
    table_free(&it.pools);
}
