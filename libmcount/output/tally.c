#include "libmcount/output/tally.h"

#include "libmcount/hooks/cells.h"
#include "libmcount/options.h"
#include "libmcount/output/split.h"
#include "libmcount/recording.h"
#include "libmcount/timer.h"

// A record refers only to older ones, so each list is taken before those that it points into.
static bool capture(struct mcx_tally *tally, struct mcx_state *thread, struct mcx_arena *arena)
{
    tally->thread = thread;
    tally->clock = mcx_clock_read(thread);
    tally->spans = MCX_LOAD(thread->spans);
    tally->hits = MCX_LOAD(thread->hits);
    tally->links = MCX_LOAD(thread->links);
    tally->edges = MCX_LOAD(thread->edges);
    struct mcx_path *paths = MCX_LOAD(thread->paths);
    tally->share_count = MCX_LOAD(thread->path_count);
    tally->callees = MCX_LOAD(thread->callees);
    if (!MCX_NEW_ARRAY(arena, tally->shares, tally->share_count))
        return false;
    MCX_EACH (mcx_path, path, paths)
        tally->shares[path->number].path = path;
    return true;
}

// An edge's count is exact. Which links those calls took is known only from a few of them.
static void count_calls(struct mcx_tally *tally)
{
    MCX_EACH (mcx_edge, edge, tally->edges)
        edge->dealer = (struct mcx_dealer){mcx_recorded_calls(edge), 0};
    MCX_EACH (mcx_link, link, tally->links) {
        struct mcx_edge *edge = link->edge;
        link->counted_calls = mcx_recorded(&link->counted);
        if (edge && edge->link == link)
            link->counted_calls += mcx_max(mcx_excess(mcx_edge_counted(edge), edge->attributed),
                                           link->counted_calls == 0);
        if (edge)
            edge->dealer.weight += link->counted_calls;
    }
    MCX_EACH (mcx_link, link, tally->links) {
        if (link->edge)
            link->counted_calls = mcx_deal(&link->edge->dealer, link->counted_calls);
        if (!link->callee->superseded)
            tally->shares[link->path->number].calls +=
                mcx_recorded(&link->timed) + link->counted_calls;
    }
}

static void add_up_events(struct mcx_tally *tally)
{
    MCX_EACH (mcx_hit, hit, tally->hits) {
        uint64_t events = mcx_recorded(&hit->weight);
        *(hit->path ? &tally->shares[hit->path->number].self : &tally->overhead) += events;
    }
}

// The thread's ticks are stretched to its CPU time, which settles whatever no check has caught.
static void convert_ticks(struct mcx_tally *tally)
{
    uint64_t ticks = tally->overhead;
    for (size_t i = 0; i < tally->share_count; i++)
        ticks += tally->shares[i].self;
    uint64_t ns = mcx_options.wall ? mcx_ns_from_ticks(ticks)
                                   : mcx_recorded_thread_cpu(tally->thread, &tally->clock);
    struct mcx_dealer dealer = {ns, ticks};
    tally->split_cost = mcx_scale(tally->split_cost, ns, ticks);
    tally->overhead = mcx_deal(&dealer, tally->overhead);
    for (size_t i = 0; i < tally->share_count; i++)
        tally->shares[i].self = mcx_deal(&dealer, tally->shares[i].self);
}

static void return_untimed_costs(struct mcx_tally *tally)
{
    for (struct mcx_share *share = tally->shares + tally->share_count; --share > tally->shares;) {
        if (share->path && share->path->callee->untimed) {
            tally->shares[share->path->parent->number].self += share->self;
            share->self = 0;
        }
    }
}

bool mcx_tally_take(struct mcx_tally *tally, struct mcx_state *thread, struct mcx_arena *arena)
{
    if (!capture(tally, thread, arena))
        return false;
    count_calls(tally);
    MCX_EACH (mcx_hit, hit, tally->hits)
        tally->samples += mcx_recorded(&hit->count);
    if (mcx_counting_events()) {
        add_up_events(tally);
    } else {
        mcx_split(tally);
        convert_ticks(tally);
    }
    return_untimed_costs(tally);
    return true;
}
