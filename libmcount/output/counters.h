// Every counter that a thread has, by column and number, as it stands now. The thread may be
// running. Usable from any thread.
#ifndef MCX_COUNTERS_H
#define MCX_COUNTERS_H

#include "libmcount/track/clock.h"

enum mcx_column {
    MCX_THREAD_CPU, // nanoseconds, as are the next two. These five have only a number 0.
    MCX_THREAD_READY,
    MCX_THREAD_UNSAMPLED,
    MCX_THREAD_OVERHEAD,
    MCX_THREAD_DOUBTFUL,
    MCX_PATHS_TICKS,
    MCX_ARCS_COUNTED,
    MCX_EDGES_TIMED,
    MCX_EDGES_COUNTED,
    MCX_SAMPLES_COUNT,
    MCX_SAMPLES_WEIGHT,
    MCX_REGIONS_COUNT,
    MCX_REGIONS_TICKS,
    MCX_REGIONS_ABANDONED,
    MCX_WAITS_COUNT,
    MCX_WAITS_TICKS,
    MCX_SEATS_COUNTERS, // several for each: see track/team.h
    MCX_COLUMNS
};

// A thread at one moment.
struct mcx_snapshot {
    const struct mcx_thread *thread;
    const struct mcx_records *records;
    struct mcx_clock_reading clock;
    const struct mcx_path *running;                       // whose ticks are not all charged yet
    uint32_t paths, arcs, edges, samples, regions, waits; // how many there were
    uint64_t ready_ns;
    bool ready_known;
    uint32_t seats;
};

struct mcx_snapshot mcx_snapshot_of(const struct mcx_thread *thread);

uint32_t mcx_column_length(const struct mcx_snapshot *snapshot, enum mcx_column column);
uint64_t mcx_counter(const struct mcx_snapshot *snapshot, enum mcx_column column, uint32_t number);

// False for a path that was made after the snapshot.
static inline bool mcx_snapshot_has(const struct mcx_snapshot *snapshot,
                                    const struct mcx_path *path)
{
    return path && path->number < snapshot->paths;
}

// Asks for what two paths lead to, which a loop will come to later and sooner. Either may be NULL.
static inline void mcx_prefetch_path(const struct mcx_path *later, const struct mcx_path *sooner)
{
    const struct mcx_stats *stats = sooner ? MCX_LOAD(sooner->stats) : NULL;
    if (later)
        __builtin_prefetch(later->stats);
    if (stats)
        __builtin_prefetch(&stats->function->number);
}

// A finished record, or NULL.
const struct mcx_path *mcx_snapshot_path(const struct mcx_snapshot *snapshot, uint32_t number);
const struct mcx_sample *mcx_snapshot_sample(const struct mcx_snapshot *snapshot, uint32_t number);

#endif
