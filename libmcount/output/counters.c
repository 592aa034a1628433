#include "libmcount/output/counters.h"

#include "gmon/pace.h"
#include "libmcount/base/options.h"
#include "libmcount/sampling/sampler.h"
#include "libmcount/track/events.h"
#include "libmcount/track/team.h"
#include "libmcount/track/waiting.h"

struct mcx_snapshot mcx_snapshot_of(const struct mcx_thread *thread)
{
    const struct mcx_records *records = &thread->records;
    struct mcx_snapshot snapshot = {
        .thread = thread, .records = records, .clock = mcx_clock_read(thread)};
    if (mcx_counting_events())
        snapshot.clock.uncharged = mcx_events_uncharged(thread);
    snapshot.clock.uncharged += thread->stack.since_jump;
    snapshot.running = MCX_LOAD(thread->stack.top)->timed_path;
    // Records refer to older ones, so each kind is counted before those that it points to.
    snapshot.seats = mcx_team_seats(thread);
    snapshot.ready_known = mcx_waiting_ready_ns(thread, &snapshot.ready_ns);
    snapshot.waits = MCX_LOAD(records->waits.pool.count);
    snapshot.regions = MCX_LOAD(records->regions.pool.count);
    snapshot.samples = MCX_LOAD(records->samples.pool.count);
    snapshot.edges = MCX_LOAD(records->edges.pool.count);
    snapshot.arcs = MCX_LOAD(records->arcs.count);
    snapshot.paths = MCX_LOAD(records->paths.pool.count);
    return snapshot;
}

const struct mcx_path *mcx_snapshot_path(const struct mcx_snapshot *snapshot, uint32_t number)
{
    mcx_steps(1);
    if (number + MCX_AHEAD < snapshot->paths)
        mcx_prefetch_path(mcx_path_numbered(snapshot->records, number + MCX_AHEAD),
                          mcx_path_numbered(snapshot->records, number + MCX_AHEAD / 2));
    const struct mcx_path *path = mcx_path_numbered(snapshot->records, number);
    return MCX_LOAD(path->stats) ? path : NULL;
}

const struct mcx_sample *mcx_snapshot_sample(const struct mcx_snapshot *snapshot, uint32_t number)
{
    mcx_steps(1);
    const struct mcx_sample *sample = MCX_AT(snapshot->records->samples.pool, mcx_sample, number);
    const struct mcx_finding *finding = &sample->finding;
    return mcx_snapshot_has(snapshot, MCX_LOAD(finding->timed_path)) &&
                   (!finding->path || mcx_snapshot_has(snapshot, finding->path))
               ? sample
               : NULL;
}

uint32_t mcx_column_length(const struct mcx_snapshot *snapshot, enum mcx_column column)
{
    if (column == MCX_SEATS_COUNTERS)
        return snapshot->seats * MCX_SEAT_COUNTERS;
    if (column >= MCX_WAITS_COUNT)
        return snapshot->waits;
    if (column >= MCX_REGIONS_COUNT)
        return snapshot->regions;
    if (column >= MCX_SAMPLES_COUNT)
        return snapshot->samples;
    if (column >= MCX_EDGES_TIMED)
        return snapshot->edges;
    if (column == MCX_ARCS_COUNTED)
        return snapshot->arcs;
    return column == MCX_PATHS_TICKS ? snapshot->paths : 1;
}

static uint64_t path_ticks(const struct mcx_snapshot *snapshot, uint32_t number)
{
    const struct mcx_path *path = mcx_path_numbered(snapshot->records, number);
    return mcx_load_64(&path->ticks) + (path == snapshot->running ? snapshot->clock.uncharged : 0);
}

static uint64_t counted_calls(const struct mcx_records *records, uint32_t number)
{
    const struct mcx_counter *counter = MCX_LOAD(MCX_AT(records->arcs, mcx_arc, number)->counter);
    return counter ? mcx_counter_calls(counter) : 0;
}

#define FIELD(set, type, field)                                                                    \
    mcx_load_64(&MCX_AT(snapshot->records->set.pool, type, number)->field)

uint64_t mcx_counter(const struct mcx_snapshot *snapshot, enum mcx_column column, uint32_t number)
{
    mcx_steps(1);
    switch (column) {
    case MCX_THREAD_CPU:
        return snapshot->clock.cpu_ns;
    case MCX_THREAD_READY:
        return snapshot->ready_ns;
    case MCX_WAITS_COUNT:
        return FIELD(waits, mcx_wait, count);
    case MCX_WAITS_TICKS:
        return FIELD(waits, mcx_wait, ticks);
    case MCX_THREAD_UNSAMPLED:
        return mcx_sampler_missed_ns(snapshot->thread);
    case MCX_THREAD_OVERHEAD:
        return mcx_load_64(mcx_counting_events() ? &snapshot->thread->events.overhead
                                                 : &snapshot->thread->clock.overhead);
    case MCX_THREAD_DOUBTFUL:
        return mcx_load_64(&snapshot->thread->stack.doubtful);
    case MCX_PATHS_TICKS:
        return path_ticks(snapshot, number);
    case MCX_ARCS_COUNTED:
        return counted_calls(snapshot->records, number);
    case MCX_EDGES_TIMED:
        return FIELD(edges, mcx_edge, timed);
    case MCX_EDGES_COUNTED:
        return FIELD(edges, mcx_edge, counted);
    case MCX_SAMPLES_COUNT:
        return FIELD(samples, mcx_sample, count);
    case MCX_SAMPLES_WEIGHT:
        return FIELD(samples, mcx_sample, weight);
    case MCX_REGIONS_COUNT:
        return FIELD(regions, mcx_region, count);
    case MCX_REGIONS_TICKS:
        return FIELD(regions, mcx_region, ticks);
    case MCX_REGIONS_ABANDONED:
        return FIELD(regions, mcx_region, abandoned);
    case MCX_SEATS_COUNTERS:
        return mcx_team_counter(snapshot->thread, number);
    default:
        return 0;
    }
}
