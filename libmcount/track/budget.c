#include "libmcount/track/budget.h"

#include "libmcount/base/options.h"
#include "libmcount/base/timer.h"
#include "libmcount/base/tuning.h"
#include "libmcount/records/calls.h"
#include "libmcount/records/paths.h"
#include "libmcount/track/clock.h"
#include "libmcount/track/costs.h"
#include "libmcount/track/waiting.h"

static uint64_t allowance(void)
{
    return mcx_max(mcx_ticks_from_ns(MCX_ALLOWANCE_NS),
                   mcx_costs(!MCX_ARCH_HAS_PG)->timed * MCX_ALLOWANCE_CALLS / MCX_COST_UNIT);
}

// Only so much can be saved, or a tiny function that came late would be timed for long. Only so
// much can be owed, or the first sights of a big program would keep its long calls from being
// tried.
static void spend(struct mcx_thread *thread, uint64_t ticks)
{
    struct mcx_budget *budget = MCX_OWN(thread, budget);
    const uint64_t now = mcx_clock_own_time(thread);
    const int64_t whole = (int64_t)allowance();
    const uint64_t income = mcx_excess(now, budget->paid_until) / MCX_TIME_PER_INCOME;
    const int64_t spent = budget->spent - (int64_t)income + (int64_t)ticks;
    budget->paid_until = now;
    budget->spent = spent < -whole ? -whole : spent > whole * 3 / 2 ? whole * 3 / 2 : spent;
}

void mcx_budget_note_unwind(struct mcx_thread *thread)
{
    MCX_OWN(thread, budget)->unwound = true;
}

// Only an unwind is long by nature, and can be made again and again.
void mcx_budget_pay_slow_path(struct mcx_thread *thread, uint64_t ticks)
{
    spend(thread, thread->budget.unwound || ticks < mcx_ticks_from_ns(MCX_STALLED_NS) ? ticks : 0);
    MCX_OWN(thread, budget)->unwound = false;
}

static bool has_spent_under(const struct mcx_thread *thread, unsigned quarters)
{
    return thread->budget.spent < (int64_t)(allowance() / 4 * quarters);
}

bool mcx_budget_is_ample(const struct mcx_thread *thread)
{
    return has_spent_under(thread, 1);
}

// It doubles ten times between half of the allowance and the deepest debt.
static uint64_t shortest_timed(const struct mcx_thread *thread)
{
    enum { DOUBLINGS = 10 };
    if (has_spent_under(thread, 2))
        return 0;
    const uint64_t short_of_deepest =
        mcx_excess(allowance() * 3 / 2, (uint64_t)thread->budget.spent);
    return mcx_ticks_from_ns(MCX_ALWAYS_TIMED_NS) >> short_of_deepest * DOUBLINGS / allowance();
}

// A recursive function's calls overlap, so the time from one to the next may be the shorter.
static uint64_t mean_call(const struct mcx_thread *thread, const struct mcx_stats *stats)
{
    const uint64_t period = mcx_excess(thread->clock.last, stats->reviewed_at) /
                            mcx_max(mcx_max(stats->review_calls, stats->ended), 1);
    return stats->ended ? mcx_min(period, stats->elapsed / stats->ended) : period;
}

// A function's first call may be its only one, and long. So a few are tried at any balance.
static bool take_trial(struct mcx_thread *thread)
{
    struct mcx_budget *budget = MCX_OWN(thread, budget);
    const uint64_t now = mcx_clock_own_time(thread),
                   period = mcx_ticks_from_ns(MCX_TRIAL_PERIOD_NS);
    const uint64_t paid_until = mcx_max(budget->trials_paid_until, now) + period;
    if (paid_until > now + MCX_SAVED_TRIALS * period)
        return false;
    budget->trials_paid_until = paid_until;
    return true;
}

static enum mcx_timing next_timing(struct mcx_thread *thread, const struct mcx_stats *stats,
                                   uint64_t calls)
{
    const enum mcx_timing timing = stats->function->treatment.timing;
    const uint64_t mean = mean_call(thread, stats), long_call = mcx_ticks_from_ns(MCX_LONG_CALL_NS);
    if (timing == MCX_UNTRIED)
        return has_spent_under(thread, 4) || (mcx_options->light && calls >= MCX_HOT_CALLS) ||
                       (!stats->entered && take_trial(thread))
                   ? MCX_TIMED
                   : MCX_UNTRIED;
    if (timing == MCX_COUNTED)
        return stats->ended && mean >= long_call ? MCX_TIMED_AGAIN : MCX_COUNTED;
    const bool is_short =
        mean < shortest_timed(thread) || (timing == MCX_TIMED_AGAIN && mean < long_call / 2);
    return stats->review_calls && is_short && !stats->starts_regions ? MCX_COUNTED : timing;
}

static void note_mean_cost(const struct mcx_records *records, const struct mcx_stats *stats)
{
    const uint64_t mean = mcx_scale(mcx_stats_ticks(records, stats), MCX_COST_UNIT, stats->timed);
    // One interrupt or page fault can spoil the mean of a few calls, and only ever upwards.
    const uint32_t earlier = stats->function->mean_cost;
    stats->function->mean_cost = (uint32_t)mcx_min(mean, earlier ? earlier : UINT32_MAX);
}

static bool must_be_timed(const struct mcx_function *function)
{
    return !MCX_ARCH_HAS_PG || mcx_options->exact || !function->unwindable;
}

static MCX_NOINLINE void review(struct mcx_thread *thread, struct mcx_stats *stats, uint64_t calls)
{
    struct mcx_function *function = stats->function;
    const uint64_t cost = mcx_costs(function->instrumented)->timed;
    const uint64_t timed = mcx_max(stats->review_calls, stats->ended);
    spend(thread, mcx_min(timed, MCX_MOST_REVIEW_CALLS) * cost / MCX_COST_UNIT);
    const bool doubled = (stats->timed ^ (stats->timed + stats->ended)) > stats->timed;
    stats->timed += stats->ended;

    const enum mcx_timing after =
        must_be_timed(function) ? MCX_TIMED : next_timing(thread, stats, calls);
    mcx_set_timing(&function->treatment, after);
    if (after == MCX_COUNTED && (!function->mean_cost || doubled))
        note_mean_cost(&thread->records, stats);
    // Its other callers follow once its calls have proved long.
    if (mcx_is_timed(function) && stats->review_calls &&
        mean_call(thread, stats) >= mcx_ticks_from_ns(MCX_LONG_CALL_NS))
        mcx_stats_recall(stats);

    const uint64_t most = must_be_timed(function) ? MCX_HOT_CALLS : MCX_MOST_REVIEW_CALLS;
    stats->review_calls =
        mcx_is_timed(function)
            ? (uint32_t)mcx_min(mcx_max(2 * (uint64_t)stats->review_calls, MCX_FIRST_REVIEW_CALLS),
                                most)
            : 0;
    stats->calls_to_review = (int32_t)stats->review_calls;
    stats->reviewed_at = thread->clock.last;
    stats->elapsed = stats->ended = 0;
}

enum mcx_choice mcx_budget_choose(struct mcx_thread *thread, struct mcx_stats *stats,
                                  uint64_t calls)
{
    const struct mcx_function *function = stats->function;
    if (stats->calls_to_review <= 0 || !mcx_is_timed(function))
        review(thread, stats, calls);
    stats->entered = true;
    if (mcx_is_timed(function)) {
        stats->calls_to_review--;
        return MCX_TIME;
    }
    if (!mcx_is_never_timed(function) && mcx_waiting_is_inquiring(thread)) {
        stats->calls_to_review = MCX_MOST_REVIEW_CALLS;
        return MCX_TIME;
    }
    const bool by_chance =
        calls > MCX_MOST_CALLS_LEFT &&
        (mcx_mix(thread->clock.last, calls) >> 48) % MCX_SLOW_PATHS_PER_SPOT_CHECK == 0;
    return by_chance || mcx_budget_is_ample(thread) ? MCX_SPOT_CHECK : MCX_COUNT;
}

unsigned mcx_budget_calls_to_count(const struct mcx_thread *thread, const struct mcx_stats *stats,
                                   uint64_t calls)
{
    enum { FEWEST = 8, AMPLE_SHARE = 16, SCARCE_FACTOR = 7 };
    // An untried function's first arc soon comes back, in case its calls are few and long.
    const bool eager = stats->function->treatment.timing == MCX_UNTRIED &&
                       (calls > 1 || !stats->newest_edge || !stats->newest_edge->sibling);
    // Every arc comes back as it turns hot, which is when light mode acts.
    const uint64_t grown = calls * SCARCE_FACTOR, until_hot = mcx_excess(MCX_HOT_CALLS, calls);
    const uint64_t scarce = !until_hot ? grown : eager ? mcx_min(grown, until_hot) : until_hot;
    const uint64_t least =
        mcx_min(mcx_budget_is_ample(thread) ? FEWEST + calls / AMPLE_SHARE : scarce,
                (uint64_t)MCX_MOST_CALLS_LEFT / 5 * 4);
    // A little more, by chance, so as not to keep step with a loop.
    return (unsigned)(least + (mcx_mix(thread->clock.last, calls) >> 48) * (least / 4) / 65536);
}

bool mcx_budget_note_running(struct mcx_function *function, uint32_t calls, uint64_t ticks)
{
    if (mcx_is_never_timed(function) || calls * mcx_ticks_from_ns(MCX_LONG_CALL_NS) > ticks)
        return false;
    if (!mcx_is_timed(function))
        mcx_set_timing(&function->treatment,
                       function->treatment.timing == MCX_UNTRIED ? MCX_TIMED : MCX_TIMED_AGAIN);
    return true;
}

bool mcx_budget_is_hot(const struct mcx_stats *stats, uint64_t calls)
{
    const struct mcx_function *function = stats->function;
    return (function->treatment.timing == MCX_COUNTED || mcx_is_never_timed(function)) &&
           stats->timed + calls >= MCX_HOT_CALLS &&
           function->mean_cost < mcx_ticks_from_ns(MCX_TINY_CALL_NS) * MCX_COST_UNIT;
}
