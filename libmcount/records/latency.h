// How long each function's timed calls took. Usable from hooks and signal handlers.
#ifndef MCX_LATENCY_H
#define MCX_LATENCY_H

#include "libmcount/records/records.h"

// For a fast path, with a call of at most MCX_LONGEST_QUICK ticks. False if its bucket is full.
MCX_INLINE bool mcx_latency_add_quickly(struct mcx_stats *stats, uint32_t ticks)
{
    const unsigned shift = 31U ^ (unsigned)__builtin_clz(ticks >> 2 | 1);
    uint8_t *bucket = &stats->quick_buckets[4 * shift + (ticks >> shift)];
    if (MCX_UNLIKELY(*bucket == UINT8_MAX))
        return false;
    ++*bucket;
    return true;
}

void mcx_latency_add(struct mcx_records *records, struct mcx_stats *stats, uint64_t ticks);

// Empties every function's quick buckets: into the others if `keep`.
void mcx_latency_empty_quick(struct mcx_records *records, bool keep);

// For when nothing is being recorded: lets the fast paths go on.
void mcx_latency_make_room(struct mcx_stats *stats);

void mcx_latency_forget(struct mcx_records *records);

#endif
