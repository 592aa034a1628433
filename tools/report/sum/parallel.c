// Builds a report's sums of OpenMP regions.

#include "tools/report/sum/report.h"

static uint64_t excess(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

// A nested region's leader is at work in the region around it, even while it waits.
static void sum_whole_run(struct parallel_sums *sums, const struct model *model)
{
    uint64_t inner_waits = 0;
    EACH (seat, model->seats) {
        if (seat->nested && seat->member == 0)
            inner_waits += seat->times.barrier_ns + seat->times.lock_ns;
        else
            sums->work_ns += seat->times.work_ns;
        if (!seat->nested && seat->member == 0)
            sums->parallel_ns += seat_elapsed(&seat->times);
    }
    sums->work_ns = excess(sums->work_ns, inner_waits);
    uint64_t elapsed = 0;
    EACH (process, model->processes)
        elapsed += process->helper ? 0 : process->wall_ns;
    sums->serial_ns = excess(elapsed, sums->parallel_ns);
}

static bool is_covered(const struct report *report, const struct seat *seat)
{
    size_t function = report->model->parallel_regions.rows[seat->region].function;
    return !report->selection->focusing ||
           (function != NO_ROW && report->selection->functions[function].focused) ||
           (seat->path != NO_ROW && report->selection->paths[seat->path].covered);
}

struct balance {
    uint64_t even_ns; // how long the runs would take, with each one's work shared out evenly
    uint64_t path_ns; // of the path that has most so far
};

static void add_seat(struct report *report, const struct seat *seat, struct balance *balance)
{
    struct parallel_sums *sums = &report->parallel;
    size_t row =
        TABLE_ENSURE(sums->regions, KEY(seat->region), .region = seat->region, .path = NO_ROW);
    struct parallel_sum *sum = &sums->regions.rows[row];
    size_t member = TABLE_ENSURE(sums->members, KEY(seat->region, seat->member), seat->region,
                                 seat->member, {0});
    add_seat_times(&sums->members.rows[member].times, &seat->times);
    // Balance would not shorten the wait for a lock.
    balance->even_ns += (seat->times.work_ns + seat->times.lock_ns) / seat->team;
    sum->nested |= seat->nested;
    if (seat->member > 0)
        return;
    add_seat_times(&sum->leader, &seat->times);
    if (seat->path != NO_ROW && seat_elapsed(&seat->times) > balance->path_ns) {
        balance->path_ns = seat_elapsed(&seat->times);
        sum->path = report->sum_of[seat->path];
    }
}

// The runtime finds no slowest thread in runs of microseconds, so each thread's sum counts too.
static void weigh(struct parallel_sum *sum, const struct member_sum *members, uint64_t even_ns)
{
    uint64_t longest = sum->leader.longest_ns;
    for (size_t i = 0; i < sum->member_count; i++) {
        const struct seat_times *times = &members[sum->first_member + i].times;
        longest += excess(times->work_ns + times->lock_ns, longest);
    }
    sum->overhead_ns = excess(seat_elapsed(&sum->leader), longest);
    sum->imbalance_ns = excess(seat_elapsed(&sum->leader) - sum->overhead_ns, even_ns);
}

void sum_parallel(struct report *report)
{
    const struct model *model = report->model;
    struct parallel_sums *sums = &report->parallel;
    SCOPED struct balance *balances = xcalloc(model->parallel_regions.count, sizeof *balances);
    sum_whole_run(sums, model);
    EACH (seat, model->seats)
        if (is_covered(report, seat))
            add_seat(report, seat, &balances[seat->region]);
    TABLE_SORT(sums->members, row, row->region, row->member);
    for (size_t i = sums->members.count; i-- > 0;) {
        struct parallel_sum *sum =
            &sums->regions.rows[table_find(&sums->regions.any, KEY(sums->members.rows[i].region))];
        sum->first_member = i;
        sum->member_count++;
    }
    EACH (region, sums->regions)
        weigh(region, sums->members.rows, balances[region->region].even_ns);
    TABLE_SORT(sums->regions, row, DOWN(seat_elapsed(&row->leader)), row->region);
}
