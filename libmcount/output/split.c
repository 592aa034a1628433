#include "libmcount/output/split.h"

#include "libmcount/base/options.h"
#include "libmcount/base/timer.h"
#include "libmcount/base/tuning.h"
#include "libmcount/output/baseline.h"
#include "libmcount/track/costs.h"

// The claims on one timed path's ticks. Most paths have none.
struct claims {
    uint64_t estimates;
    uint64_t samples;
    uint64_t sampled_ns;
    bool divided;
    struct mcx_dealer by_estimates;
    struct mcx_dealer by_samples;
};

struct job {
    struct mcx_shares *shares;
    const struct mcx_call_list *calls;
    const struct mcx_snapshot *snapshot;
    struct mcx_arena *arena;
    struct mcx_pool claims;
    uint32_t *claim_numbers; // by path: plus one
};

static struct claims *claims_on(const struct job *job, uint32_t path)
{
    return job->claim_numbers[path] ? MCX_AT(job->claims, claims, job->claim_numbers[path] - 1)
                                    : NULL;
}

// NULL if memory ran out.
static struct claims *claim(struct job *job, const struct mcx_path *path)
{
    uint32_t number;
    if (!job->claim_numbers[path->number] && MCX_ADD(job->claims, job->arena, claims, &number))
        job->claim_numbers[path->number] = number + 1;
    return claims_on(job, path->number);
}

static uint64_t ticks_for(uint64_t calls, uint64_t cost)
{
    return mcx_scale(calls, cost, MCX_COST_UNIT);
}

static const struct mcx_costs *costs_of(const struct mcx_calls *calls)
{
    return mcx_costs(calls->path->stats->instrumented);
}

static uint64_t estimate_body(const struct mcx_calls *calls)
{
    uint64_t mean = calls->path->stats->function->mean_cost;
    // The clock cannot see a function that is shorter than the hooks' own noise.
    uint64_t least = mean && !mcx_counting_events() ? mcx_ticks_from_ns(MCX_COST_UNIT) : 0;
    return ticks_for(calls->counted, mcx_max(mcx_excess(mean, costs_of(calls)->in_callee), least));
}

static uint64_t estimate_hook(const struct mcx_calls *calls)
{
    return ticks_for(calls->counted, costs_of(calls)->counted);
}

// Until a path is opened, its `self` holds the hooks' cost.
static bool gather_calls(struct job *job)
{
    struct mcx_calls calls;
    for (size_t i = 0; i < job->calls->length; i++) {
        if (!mcx_calls_at(job->calls, i, &calls))
            continue;
        job->shares->self[calls.path->number] +=
            ticks_for(calls.timed, costs_of(&calls)->in_callee);
        job->shares->self[calls.timed_path->number] +=
            ticks_for(calls.timed, costs_of(&calls)->in_caller);
        if (!calls.counted)
            continue;
        struct claims *claims = claim(job, calls.timed_path);
        if (!claims)
            return false;
        claims->estimates += estimate_body(&calls) + estimate_hook(&calls);
        claims->divided |= !mcx_is_never_timed(calls.path->stats->function);
    }
    return true;
}

// A function that is timed is also sampled before its hook, which is no reason to divide.
static bool is_unmeasured(const struct mcx_sample *sample)
{
    const struct mcx_path *path = sample->finding.path;
    return path && (sample->astray || path->stats->counted ||
                    mcx_is_unhooked_for_good(path->stats->function) ||
                    (path != sample->finding.timed_path && !path->stats->entered));
}

static bool gather_samples(struct job *job)
{
    for (uint32_t i = 0; i < job->snapshot->samples; i++) {
        const struct mcx_sample *sample = mcx_snapshot_sample(job->snapshot, i);
        const uint64_t weight = sample ? mcx_recorded(job->snapshot, MCX_SAMPLES_WEIGHT, i) : 0;
        if (!weight)
            continue;
        struct claims *claims = claim(job, sample->finding.timed_path);
        if (!claims)
            return false;
        claims->samples += mcx_recorded(job->snapshot, MCX_SAMPLES_COUNT, i);
        claims->sampled_ns += weight;
        claims->divided |= is_unmeasured(sample);
    }
    return true;
}

// The part of `ticks` that samples divide. Estimates get the rest: more when the samples are few,
// or when they stand for under half of it, as if some had gone missing. They get less if they claim
// more than there is, as they do when one long call has raised a mean.
static uint64_t part_for_samples(const struct claims *claims, uint64_t ticks)
{
    const uint64_t doubled = claims->divided ? 2 * claims->samples : 0;
    const uint64_t credible =
        claims->estimates > ticks ? mcx_scale(ticks, ticks, claims->estimates) : ticks;
    const uint64_t shortage = mcx_excess(MCX_ENOUGH_SAMPLES, claims->samples);
    const uint64_t part = doubled ? ticks - mcx_scale(credible, shortage, doubled + shortage) : 0;
    return mcx_min(part, 2 * (mcx_counting_events() ? claims->sampled_ns
                                                    : mcx_ticks_from_ns(claims->sampled_ns)));
}

// Returns the path's ticks.
static uint64_t open_path(const struct job *job, uint32_t path)
{
    struct mcx_shares *shares = job->shares;
    const uint64_t ticks = mcx_recorded(job->snapshot, MCX_PATHS_TICKS, path);
    const uint64_t net = mcx_excess(ticks, shares->self[path]);
    shares->overhead += ticks - net;
    shares->self[path] = net;
    struct claims *claims = claims_on(job, path);
    if (!claims)
        return ticks;

    const uint64_t for_samples = part_for_samples(claims, net);
    claims->by_samples = (struct mcx_dealer){for_samples, claims->sampled_ns};
    claims->by_estimates = (struct mcx_dealer){net - for_samples, mcx_max(claims->estimates, net)};
    shares->self[path] = 0;
    if (claims->divided) {
        shares->traits[path] |= MCX_TRAIT_SPLIT;
        shares->divided += net;
    }
    return ticks;
}

static void give(struct mcx_shares *shares, const struct mcx_path *path, uint64_t ticks)
{
    if (!path) {
        shares->overhead += ticks;
    } else if (ticks) {
        shares->self[path->number] += ticks;
        shares->traits[path->number] |= MCX_TRAIT_SPLIT;
    }
}

static void deal(const struct job *job)
{
    for (uint32_t i = 0; i < job->snapshot->samples; i++) {
        const struct mcx_sample *sample = mcx_snapshot_sample(job->snapshot, i);
        struct claims *claims = sample ? claims_on(job, sample->finding.timed_path->number) : NULL;
        if (claims)
            give(job->shares, sample->finding.path,
                 mcx_deal(&claims->by_samples, mcx_recorded(job->snapshot, MCX_SAMPLES_WEIGHT, i)));
    }
    struct mcx_calls calls;
    for (size_t i = 0; i < job->calls->length; i++) {
        if (!mcx_calls_at(job->calls, i, &calls) || !calls.counted)
            continue;
        if (!mcx_is_never_timed(calls.path->stats->function))
            job->shares->traits[calls.path->number] |= MCX_TRAIT_SPLIT;
        struct claims *claims = claims_on(job, calls.timed_path->number);
        if (!claims)
            continue;
        give(job->shares, calls.path, mcx_deal(&claims->by_estimates, estimate_body(&calls)));
        give(job->shares, NULL, mcx_deal(&claims->by_estimates, estimate_hook(&calls)));
    }
}

bool mcx_split(struct mcx_shares *shares, const struct mcx_call_list *calls,
               struct mcx_arena *arena)
{
    struct job job = {
        .shares = shares, .calls = calls, .snapshot = calls->snapshot, .arena = arena};
    if (!MCX_NEW_ARRAY(arena, job.claim_numbers, job.snapshot->paths) || !gather_calls(&job) ||
        !gather_samples(&job))
        return false;
    uint64_t measured = shares->overhead = mcx_recorded(job.snapshot, MCX_THREAD_OVERHEAD, 0);
    for (uint32_t path = 0; path < job.snapshot->paths; path++)
        measured += open_path(&job, path);
    deal(&job);

    uint64_t given = shares->overhead;
    for (uint32_t path = 0; path < job.snapshot->paths; path++) {
        const struct claims *claims = claims_on(&job, path);
        if (claims)
            shares->self[path] += claims->by_samples.amount + claims->by_estimates.amount;
        given += shares->self[path];
    }
    MCX_CHECK(given == measured);
    return true;
}
