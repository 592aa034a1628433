#include "libmcount/hooks/review.h"

#include "libmcount/clock.h"
#include "libmcount/hooks/calibration.h"
#include "libmcount/options.h"
#include "libmcount/sampling/sampler.h"
#include "libmcount/timer.h"

enum {
    FUEL = 250, // also bounds how long a thread goes without a look at its CPU clock
    CALLS_TO_JUDGE = 1000,
    CALLS_PER_PATH = 8, // pays for adding up the function's paths
    TINY_NS = 1000,     // of self time per call
    TINY_HOOKS = 40,    // the same, as a multiple of what timing a call costs
    HOT_NS = 30000,     // between calls
    WARM_NS = 1000000,  // the same, once the thread is being sampled anyway
};

void mcx_review_open(const struct mcx_state *thread, struct mcx_callee *callee)
{
    callee->fuel = FUEL;
    callee->review.when = mcx_clock_now(thread);
}

static bool is_hot_and_tiny(const struct mcx_state *thread, struct mcx_callee *callee)
{
    struct mcx_review *review = &callee->review;
    uint64_t ticks = 0;
    for (const struct mcx_path *path = callee->paths; path; path = path->sibling)
        ticks += path->ticks.value;
    uint64_t now = mcx_clock_now(thread);
    uint64_t period = (now - review->when) / review->calls;
    review->mean_cost = mcx_scale(ticks - review->ticks, MCX_COST_UNIT, review->calls);
    review->calls = 0;
    review->ticks = ticks;
    review->when = now;

    bool sampled = thread->sampler.state == MCX_SAMPLER_RUNNING;
    uint64_t tiny = mcx_max(mcx_ticks_from_ns((uint64_t)TINY_NS * MCX_COST_UNIT),
                            TINY_HOOKS * mcx_costs_of(callee)->timed);
    return review->mean_cost < tiny && period < mcx_ticks_from_ns(sampled ? WARM_NS : HOT_NS);
}

static void judge(struct mcx_state *thread, struct mcx_callee *callee)
{
    struct mcx_review *review = &callee->review;
    review->calls += FUEL;
    callee->fuel = FUEL;
    if (MCX_ARCH_HAS_PG && !mcx_options.exact && callee->unwindable &&
        review->calls >= mcx_max(CALLS_TO_JUDGE, (uint64_t)CALLS_PER_PATH * review->path_count))
        callee->counted = is_hot_and_tiny(thread, callee) && mcx_sampler_require(thread);
}

bool mcx_review_call(struct mcx_state *thread, struct mcx_callee *callee)
{
    if (callee->counted)
        callee->counted = mcx_sampler_require(thread);
    else if (--callee->fuel < 0)
        judge(thread, callee);

    bool timed = !callee->counted && !callee->untimed;
    // With no fuel, the function's other call sites come here too.
    if (!timed)
        callee->fuel = 0;
    return timed;
}
