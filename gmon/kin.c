#include "gmon/kin.h"

#include <stdlib.h>

// Profiles that have a tie with the same two words are joined.
struct tie {
    uint64_t scope;
    uint64_t key;
    size_t run;
    bool weak; // it holds only beside one that is not: a shared ancestor may be a mere shell
};

enum { TIES_PER_RUN = 2 + MCX_ANCESTORS };

struct job {
    struct mcx_run *const *runs;
    size_t count;
    size_t *leaders; // a forest, whose roots are the profiles that started first
    struct tie *ties;
};

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_words(const void *left, const void *right)
{
    const struct tie *a = left;
    const struct tie *b = right;
    if (a->scope != b->scope)
        return compare(a->scope, b->scope);
    return a->key != b->key ? compare(a->key, b->key) : a->weak - b->weak;
}

static size_t leader_of(const struct job *job, size_t run)
{
    while (job->leaders[run] != run)
        run = job->leaders[run] = job->leaders[job->leaders[run]];
    return run;
}

static void join(const struct job *job, size_t one, size_t other)
{
    size_t a = leader_of(job, one);
    size_t b = leader_of(job, other);
    if (job->runs[a]->started_at_ns <= job->runs[b]->started_at_ns)
        job->leaders[b] = a;
    else
        job->leaders[a] = b;
}

static void join_relatives(const struct job *job)
{
    struct tie *end = job->ties;
    for (size_t i = 0; i < job->count; i++) {
        const struct mcx_run *run = job->runs[i];
        *end++ = (struct tie){0, run->family, i, false};
        *end++ = (struct tie){run->machine, run->process, i, false};
        for (size_t j = 0; j < MCX_ANCESTORS; j++)
            *end++ = (struct tie){run->machine, run->ancestors[j], i, true};
    }
    qsort(job->ties, (size_t)(end - job->ties), sizeof *end, by_words);
    for (const struct tie *first = job->ties, *tie = first; tie < end; tie++) {
        if (tie->scope != first->scope || tie->key != first->key)
            first = tie;
        if (first->key && !first->weak)
            join(job, first->run, tie->run);
    }
}

// All of a job's ranks are alive together as they connect.
static void join_ranks(const struct job *job)
{
    struct tie *end = job->ties;
    for (size_t i = 0; i < job->count; i++) {
        const struct mcx_run *run = job->runs[i];
        if (run->family && run->rank && !(run->flags & MCX_RUN_NAMED_JOB))
            *end++ = (struct tie){run->ranks, run->started_at_ns, i, false};
    }
    qsort(job->ties, (size_t)(end - job->ties), sizeof *end, by_words);
    uint64_t last_end = 0;
    for (const struct tie *tie = job->ties; tie < end; tie++) {
        bool overlaps = tie > job->ties && tie[-1].scope == tie->scope && tie->key <= last_end;
        if (overlaps)
            join(job, tie[-1].run, tie->run);
        if (!overlaps || job->runs[tie->run]->written_at_ns > last_end)
            last_end = job->runs[tie->run]->written_at_ns;
    }
}

bool mcx_runs_join(struct mcx_run *const *runs, size_t count)
{
    struct job job = {runs, count, calloc(count + 1, sizeof *job.leaders),
                      calloc(count + 1, TIES_PER_RUN * sizeof *job.ties)};
    bool done = job.leaders && job.ties;
    if (done) {
        for (size_t i = 0; i < count; i++)
            job.leaders[i] = i;
        join_relatives(&job);
        join_ranks(&job);
        for (size_t i = 0; i < count; i++)
            runs[i]->family = runs[leader_of(&job, i)]->family;
    }
    free(job.leaders);
    free(job.ties);
    return done;
}
