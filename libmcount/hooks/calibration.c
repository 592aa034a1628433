#include "libmcount/hooks/calibration.h"

#include "libmcount/arch/arch.h"
#include "libmcount/clock.h"
#include "libmcount/hooks/cells.h"
#include "libmcount/hooks/instrument.h"
#include "libmcount/timer.h"

// The median batch has met no interrupt and no cold cache.
enum { BATCHES = 7, CALLS = 64 };

enum { TOTAL, IN_CALLEE, IN_CALLER, MEASURES };

struct mcx_costs mcx_pg_costs, mcx_instrument_costs;

static MCX_NOINLINE void plain_probe(void)
{
    __asm__ volatile("");
}

static MCX_NOINLINE void instrumented_probe(void)
{
    mcountx_hook_enter((void *)instrumented_probe, __builtin_return_address(0));
    mcountx_hook_exit((void *)instrumented_probe, __builtin_return_address(0));
}

static uint64_t callee_ticks(const struct mcx_state *thread)
{
    return thread->paths == &thread->root ? 0 : thread->paths->ticks.value;
}

// Leaves no review to fall due, and sets whether the probe is timed.
static void arrange(struct mcx_state *thread, int32_t credit)
{
    MCX_EACH (mcx_callee, callee, thread->callees)
        callee->fuel = INT32_MAX;
    MCX_EACH (mcx_edge, edge, thread->edges) {
        edge->credit = credit;
        if (credit)
            mcx_cell_open(thread, edge);
    }
    MCX_EACH (mcx_link, link, thread->links)
        link->credit = credit;
}

static void insert_sorted(uint64_t *values, size_t count, uint64_t value)
{
    for (; count > 0 && values[count - 1] > value; count--)
        values[count] = values[count - 1];
    values[count] = value;
}

static MCX_NOINLINE void measure(struct mcx_state *thread, void (*probe)(void), int32_t credit,
                                 uint64_t costs[MEASURES])
{
    uint64_t batches[MEASURES][BATCHES];
    for (size_t batch = 0; batch < BATCHES; batch++) {
        arrange(thread, credit);
        mcx_clock_discount(thread);
        uint64_t in_callee = callee_ticks(thread);
        uint64_t in_caller = thread->root.ticks.value;
        uint64_t start = mcx_timer_read();
        for (int call = 0; call < CALLS; call++)
            probe();
        insert_sorted(batches[TOTAL], batch, mcx_timer_read() - start);
        insert_sorted(batches[IN_CALLEE], batch, callee_ticks(thread) - in_callee);
        insert_sorted(batches[IN_CALLER], batch, thread->root.ticks.value - in_caller);
    }
    for (size_t i = 0; i < MEASURES; i++)
        costs[i] = batches[i][BATCHES / 2] * MCX_COST_UNIT / CALLS;
}

static struct mcx_costs calibrate(struct mcx_state *thread, void (*probe)(void))
{
    uint64_t plain[MEASURES], timed[MEASURES], counted[MEASURES];
    measure(thread, plain_probe, 0, plain);
    measure(thread, probe, 0, timed);
    measure(thread, probe, INT32_MAX, counted);
    return (struct mcx_costs){mcx_excess(timed[TOTAL], plain[TOTAL]), timed[IN_CALLEE],
                              mcx_excess(timed[IN_CALLER], plain[TOTAL]),
                              mcx_excess(counted[TOTAL], plain[TOTAL])};
}

void mcx_calibrate(void)
{
    struct mcx_state *thread = mcx_thread_new();
    if (!thread)
        return;
    struct mcx_table *own_table = mcx_current_table;
    mcx_current_table = thread->table;
    mcx_clock_open(thread);
    // No gap needs a system call to check it.
    thread->clock.gap_limit = INT64_MAX;
    mcx_clock_set_fast_limit(thread);

    mcx_instrument_costs = calibrate(thread, instrumented_probe);
#if MCX_ARCH_HAS_PG
    if (mcx_arch_can_redirect())
        mcx_pg_costs = calibrate(thread, mcx_arch_probe);
#endif
    mcx_current_table = own_table;
    mcx_cells_use(NULL);
    mcx_arena_release(thread->arena);
}
