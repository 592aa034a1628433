#include "libmcount/output/split.h"

#include "libmcount/hooks/calibration.h"
#include "libmcount/recording.h"
#include "libmcount/timer.h"

// With fewer samples than this, an account leans on estimates: each counted function's calls, times
// its mean while it was still timed.
enum { ENOUGH_HITS = 8 };

static struct mcx_share *account_of(const struct mcx_tally *tally, const struct mcx_link *link)
{
    const struct mcx_path *account = MCX_LOAD(link->account);
    bool known = account->number < tally->share_count && tally->shares[account->number].path;
    return &tally->shares[known ? account->number : 0];
}

static uint64_t ticks_for(uint64_t calls, uint64_t cost)
{
    return mcx_scale(calls, cost, MCX_COST_UNIT);
}

static uint64_t estimate_body(const struct mcx_link *link)
{
    const struct mcx_costs *costs = mcx_costs_of(link->callee);
    uint64_t mean = link->callee->review.mean_cost;
    // The clock cannot see a function that is shorter than the hooks' own noise.
    uint64_t least = mean ? mcx_ticks_from_ns(MCX_COST_UNIT) : 0;
    return ticks_for(link->counted_calls, mcx_max(mcx_excess(mean, costs->in_callee), least));
}

static uint64_t estimate_hook(const struct mcx_link *link)
{
    return ticks_for(link->counted_calls, mcx_costs_of(link->callee)->counted);
}

static void gather_claims(struct mcx_tally *tally)
{
    MCX_EACH (mcx_link, link, tally->links) {
        const struct mcx_costs *costs = mcx_costs_of(link->callee);
        struct mcx_share *account = account_of(tally, link);
        uint64_t timed = mcx_recorded(&link->timed);
        tally->shares[link->path->number].hook_cost += ticks_for(timed, costs->in_callee);
        account->hook_cost += ticks_for(timed, costs->in_caller);
        account->estimates += estimate_body(link) + estimate_hook(link);
        account->divided |= link->counted_calls && !link->callee->untimed;
    }
    MCX_EACH (mcx_hit, hit, tally->hits) {
        struct mcx_share *account = &tally->shares[hit->account->number];
        uint64_t weight = mcx_recorded(&hit->weight);
        account->hits += mcx_recorded(&hit->count);
        account->hit_ns += weight;
        account->divided |= weight && hit->path && (hit->path->callee->counted || hit->astray);
    }
}

// The part of `pool` that samples divide. Estimates get the rest: more when the samples are few,
// or when they stand for under half of it, as if some had gone missing.
static uint64_t part_for_hits(const struct mcx_share *share, uint64_t pool)
{
    uint64_t doubled = share->divided ? 2 * share->hits : 0;
    uint64_t part = mcx_scale(pool, doubled, doubled + mcx_excess(ENOUGH_HITS, share->hits));
    return mcx_min(part, 2 * mcx_ticks_from_ns(share->hit_ns));
}

static void open_account(struct mcx_tally *tally, struct mcx_share *share)
{
    uint64_t ticks = mcx_recorded_ticks(share->path, &tally->clock);
    uint64_t net = mcx_excess(ticks, share->hook_cost);
    tally->overhead += ticks - net;

    uint64_t sampled = mcx_recorded_sampled_ticks(tally->thread, share->path, &tally->clock);
    uint64_t pool = sampled ? mcx_min(sampled, net) : net;
    uint64_t for_hits = part_for_hits(share, pool);
    share->by_hits = (struct mcx_dealer){for_hits, share->hit_ns};
    share->by_estimates = (struct mcx_dealer){pool - for_hits, mcx_max(share->estimates, pool)};
    share->self += net - pool;
    share->split |= share->divided;
    tally->split_cost += share->divided ? pool : 0;
}

static void give(struct mcx_tally *tally, const struct mcx_path *path, uint64_t ticks)
{
    if (!path) {
        tally->overhead += ticks;
    } else if (ticks) {
        tally->shares[path->number].self += ticks;
        tally->shares[path->number].split = true;
    }
}

void mcx_split(struct mcx_tally *tally)
{
    tally->overhead = mcx_recorded(&tally->thread->overhead);
    gather_claims(tally);
    for (size_t i = 0; i < tally->share_count; i++)
        if (tally->shares[i].path)
            open_account(tally, &tally->shares[i]);

    MCX_EACH (mcx_hit, hit, tally->hits)
        give(tally, hit->path,
             mcx_deal(&tally->shares[hit->account->number].by_hits, mcx_recorded(&hit->weight)));
    MCX_EACH (mcx_link, link, tally->links) {
        struct mcx_dealer *dealer = &account_of(tally, link)->by_estimates;
        give(tally, link->path, mcx_deal(dealer, estimate_body(link)));
        give(tally, NULL, mcx_deal(dealer, estimate_hook(link)));
        tally->shares[link->path->number].split |= link->counted_calls && !link->callee->untimed;
    }
    for (struct mcx_share *share = tally->shares; share < tally->shares + tally->share_count;
         share++)
        share->self += share->by_hits.amount + share->by_estimates.amount;
}
