// Builds each function's latency histogram, and its percentiles, from buckets of any widths.

#include "tools/report/sum/report.h"

enum { MOST_HALVINGS = 128 };

// A bucket spans up to 25%, and its calls may all lie at one end. To bound the error, they are
// taken to lie in the part of it that is within this fraction of both ends.
#define WORST_ERROR 0.125

static uint64_t whole_ns(double ns)
{
    return ns < 0x1p63 ? (uint64_t)(ns + 0.5) : UINT64_C(1) << 63;
}

static double calls_within(const struct bucket *bucket, double ns)
{
    double low = bucket->high_ns * (1 - WORST_ERROR);
    double high = bucket->low_ns * (1 + WORST_ERROR);
    low = low > bucket->low_ns ? low : bucket->low_ns;
    high = high < bucket->high_ns ? high : bucket->high_ns;
    if (ns <= low)
        return 0;
    return (double)bucket->count * (ns >= high ? 1 : (ns - low) / (high - low));
}

// The time of the call that has this percentage of them all at or below it. The slowest
// call's is known exactly, unless `slowest_ns` is 0.
static uint64_t percentile(const struct bucket *buckets, size_t count, unsigned percent,
                           uint64_t slowest_ns)
{
    uint64_t calls = 0;
    double low = 0;
    double high = 0;
    for (size_t i = 0; i < count; i++) {
        calls += buckets[i].count;
        high = buckets[i].high_ns > high ? buckets[i].high_ns : high;
    }
    uint64_t rank = calls / 100 * percent + (calls % 100 * percent + 99) / 100;
    if (rank == calls && slowest_ns)
        return slowest_ns;
    for (int step = 0; step < MOST_HALVINGS && high - low > high / 0x1p32; step++) {
        double middle = (low + high) / 2;
        double below = 0;
        for (size_t i = 0; i < count; i++)
            below += calls_within(&buckets[i], middle);
        *(below < (double)rank - 0.5 ? &low : &high) = middle;
    }
    return slowest_ns && slowest_ns < whole_ns(high) ? slowest_ns : whole_ns(high);
}

// Runs' timers differ, so their buckets overlap. Each joins the bar that has its middle.
static void add_bars(struct report *report, struct spread *spread, const struct bucket *buckets,
                     size_t count)
{
    spread->first_bar = report->bars.count;
    double end = 0;
    EACH_IN (it, buckets, count) {
        if ((it->low_ns + it->high_ns) / 2 >= end) {
            TABLE_APPEND(report->bars, whole_ns(it->low_ns > end ? it->low_ns : end),
                         whole_ns(it->high_ns), 0);
            end = it->high_ns;
        }
        report->bars.rows[report->bars.count - 1].count += it->count;
    }
    spread->bar_count = report->bars.count - spread->first_bar;
}

static void sum_spread(struct report *report, const struct bucket *buckets, size_t count)
{
    const struct function *function = report_function(report, buckets->function);
    struct spread *spread = &report->spreads[buckets->function];
    uint64_t median = percentile(buckets, count, 50, slowest_call(function));
    if (count > 1 || buckets->count > 1 || function->flags & MCX_FUNCTION_COUNTED)
        spread->usual_ns = median;
    if (function->flags & MCX_FUNCTION_COUNTED ||
        report->selection->functions[buckets->function].partial)
        return;
    spread->p50_ns = median;
    spread->p99_ns = percentile(buckets, count, 99, slowest_call(function));
    add_bars(report, spread, buckets, count);
}

void sum_spreads(struct report *report)
{
    const struct model *model = report->model;
    report->spreads = xcalloc(model->functions.count, sizeof *report->spreads);
    SCOPED_TABLE(struct bucket) buckets = {0};
    EACH (bucket, model->buckets)
        table_append(&buckets.any, bucket, sizeof *bucket);
    TABLE_SORT(buckets, row, row->function, whole_ns(row->low_ns));
    for (size_t first = 0, end = 0; first < buckets.count; first = end) {
        while (end < buckets.count && buckets.rows[end].function == buckets.rows[first].function)
            end++;
        sum_spread(report, buckets.rows + first, end - first);
    }
}
