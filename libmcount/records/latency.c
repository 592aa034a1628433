#include "libmcount/records/latency.h"

// The fast paths work out the same, less MCX_FIRST_QUICK_BUCKET.
static unsigned bucket_of(uint64_t ticks)
{
    const unsigned shift = 63U - (unsigned)__builtin_clzll(ticks >> 2 | 1);
    return 4 * shift + (unsigned)(ticks >> shift) + MCX_FIRST_QUICK_BUCKET;
}

static void add_to_bucket(struct mcx_records *records, struct mcx_stats *stats, unsigned number,
                          uint64_t count)
{
    struct mcx_bucket *bucket = mcx_table_find(records->buckets.table, MCX_KEY(stats, number));
    if (!bucket) {
        bucket = MCX_NEW_RECORD(records, buckets, mcx_bucket, MCX_DENSE, NULL);
        if (!bucket)
            return;
        bucket->number = number;
        MCX_STORE(bucket->stats, stats);
        mcx_table_add(records->buckets.table, &bucket->key);
    }
    mcx_arch_add(&bucket->count, count);
}

static void empty(struct mcx_records *records, struct mcx_stats *stats, unsigned index, bool keep)
{
    const uint8_t count = stats->quick_buckets[index];
    stats->quick_buckets[index] = 0;
    if (keep && count)
        add_to_bucket(records, stats, index + MCX_FIRST_QUICK_BUCKET, count);
}

// The one that sent a call to the slow path is seldom the call's own, as the clock has moved on.
static void empty_the_fullest(struct mcx_records *records, struct mcx_stats *stats)
{
    enum { HALF = 0x80 };
    for (unsigned first = 0; first < MCX_QUICK_BUCKETS; first += sizeof(uint64_t)) {
        uint64_t eight;
        __builtin_memcpy(&eight, stats->quick_buckets + first, sizeof eight);
        for (unsigned i = 0; i < sizeof eight && eight & UINT64_MAX / UINT8_MAX * HALF; i++)
            if (stats->quick_buckets[first + i] >= HALF)
                empty(records, stats, first + i, true);
    }
}

void mcx_latency_add(struct mcx_records *records, struct mcx_stats *stats, uint64_t ticks)
{
    const unsigned number = bucket_of(ticks);
    empty_the_fullest(records, stats);
    if (ticks > MCX_LONGEST_QUICK)
        add_to_bucket(records, stats, number, 1);
    else
        stats->quick_buckets[number - MCX_FIRST_QUICK_BUCKET]++;
}

void mcx_latency_empty_quick(struct mcx_records *records, bool keep)
{
    MCX_EACH_IN (mcx_stats, stats, records->stats.pool)
        for (unsigned i = 0; i < MCX_QUICK_BUCKETS; i++)
            empty(records, stats, i, keep);
}

void mcx_latency_make_room(struct mcx_stats *stats)
{
    for (unsigned i = 0; i < MCX_QUICK_BUCKETS; i++)
        stats->quick_buckets[i] = 0;
}

void mcx_latency_forget(struct mcx_records *records)
{
    mcx_latency_empty_quick(records, false);
    MCX_EACH_IN (mcx_bucket, bucket, records->buckets.pool)
        bucket->count = 0;
}
