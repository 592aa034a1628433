#include "libmcount/hooks/calibration.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/options.h"
#include "libmcount/base/timer.h"
#include "libmcount/hooks/instrument.h"
#include "libmcount/hooks/pg.h"
#include "libmcount/track/clock.h"
#include "libmcount/track/costs.h"
#include "libmcount/track/creation.h"
#include "libmcount/track/events.h"
#include "libmcount/track/local.h"

// The median batch has met no interrupt and no cold cache.
enum { BATCHES = 7, CALLS = 64 };

enum { TOTAL, IN_CALLEE, IN_CALLER, MEASURES };

static MCX_NOINLINE void plain_probe(void)
{
    __asm__ volatile("");
}

static MCX_NOINLINE void instrumented_probe(void)
{
    mcountx_hook_enter((void *)instrumented_probe, __builtin_return_address(0));
    mcountx_hook_leave((void *)instrumented_probe, __builtin_return_address(0));
}

// The probe's path is the newest.
static uint64_t probe_ticks(const struct mcx_records *records)
{
    const uint32_t newest = records->paths.pool.count - 1;
    return newest ? mcx_path_numbered(records, newest)->ticks : 0;
}

// Leaves no slow path to fall due, and sets whether the probe is timed.
static void arrange(struct mcx_thread *thread, uint16_t calls_to_count)
{
    MCX_EACH_IN (mcx_stats, stats, thread->records.stats.pool) {
        stats->calls_to_review = INT32_MAX;
        stats->notable = MCX_LONGEST_QUICK;
        for (size_t i = 0; i < MCX_QUICK_BUCKETS; i++)
            stats->quick_buckets[i] = 0;
    }
    MCX_EACH_IN (mcx_arc, arc, thread->records.arcs)
        mcx_counter_allow(arc->counter, 0, calls_to_count);
    MCX_EACH_IN (mcx_edge, edge, thread->records.edges.pool)
        edge->calls_to_count = (int16_t)calls_to_count;
}

static void insert_sorted(uint64_t *values, size_t count, uint64_t value)
{
    for (; count > 0 && values[count - 1] > value; count--)
        values[count] = values[count - 1];
    values[count] = value;
}

static MCX_NOINLINE void measure(struct mcx_thread *thread, void (*probe)(void),
                                 uint16_t calls_to_count, uint64_t costs[MEASURES])
{
    uint64_t batches[MEASURES][BATCHES];
    for (size_t batch = 0; batch < BATCHES; batch++) {
        arrange(thread, calls_to_count);
        mcx_clock_discount(thread);
        uint64_t in_callee = probe_ticks(&thread->records);
        uint64_t in_caller = thread->records.root->ticks;
        uint64_t start = mcx_timer_read();
        for (int call = 0; call < CALLS; call++)
            probe();
        insert_sorted(batches[TOTAL], batch, mcx_timer_read() - start);
        mcx_clock_charge(thread, &thread->records.root->ticks, false);
        insert_sorted(batches[IN_CALLEE], batch, probe_ticks(&thread->records) - in_callee);
        insert_sorted(batches[IN_CALLER], batch, thread->records.root->ticks - in_caller);
    }
    for (size_t i = 0; i < MEASURES; i++)
        costs[i] = batches[i][BATCHES / 2] * MCX_COST_UNIT / CALLS;
}

static struct mcx_costs calibrate(struct mcx_thread *thread, void (*probe)(void))
{
    uint64_t plain[MEASURES], timed[MEASURES], counted[MEASURES];
    measure(thread, plain_probe, 0, plain);
    measure(thread, probe, 0, timed);
    measure(thread, probe, MCX_MOST_CALLS_LEFT, counted);
    return (struct mcx_costs){mcx_excess(timed[TOTAL], plain[TOTAL]), timed[IN_CALLEE],
                              mcx_excess(timed[IN_CALLER], plain[IN_CALLER]),
                              mcx_excess(counted[IN_CALLER], plain[IN_CALLER])};
}

void mcx_calibrate(void)
{
    struct mcx_thread *thread = mcx_thread_new();
    if (!thread)
        return;
    // The probes' calls are not the program's to lose.
    const uint64_t lost = mcx_lost(MCX_LOSS_CALLS);
    mcx_local_replace(NULL, thread);
    mcx_clock_open(thread);
    mcx_clock_trust(thread);
    if (mcx_counting_events())
        mcx_events_start(thread, 0);
    mcx_costs_set(true, calibrate(thread, instrumented_probe));
#if MCX_ARCH_HAS_PG
    if (mcx_arch_can_redirect())
        mcx_costs_set(false, calibrate(thread, mcx_pg_probe));
#endif
    mcx_events_stop(thread);
    mcx_local_replace(thread, NULL);
    mcx_thread_free(thread);
    mcx_losses_put_back(MCX_LOSS_CALLS, lost);
}
