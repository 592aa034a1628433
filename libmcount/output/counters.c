#include "libmcount/output/counters.h"

#include "gmon/pace.h"
#include "libmcount/base/options.h"
#include "libmcount/sampling/sampler.h"
#include "libmcount/track/events.h"
#include "libmcount/track/team.h"
#include "libmcount/track/waiting.h"

struct mcx_view mcx_view_of(const struct mcx_thread *thread)
{
    const struct mcx_records *records = &thread->records;
    struct mcx_view view = {.thread = thread, .records = records, .clock = mcx_clock_read(thread)};
    if (mcx_counting_events())
        view.clock.uncharged = mcx_events_uncharged(thread);
    view.clock.uncharged += thread->stack.since_jump;
    view.running = MCX_LOAD(thread->stack.top)->timed_path;
    // Records refer to older ones, so each kind is counted before those that it points to.
    view.seats = mcx_team_seats(thread);
    view.ready_known = mcx_waiting_ready_ns(thread, &view.ready_ns);
    view.waits = MCX_LOAD(records->waits.pool.count);
    view.regions = MCX_LOAD(records->regions.pool.count);
    view.samples = MCX_LOAD(records->samples.pool.count);
    view.links = MCX_LOAD(records->links.pool.count);
    view.arcs = MCX_LOAD(records->arcs.count);
    view.paths = MCX_LOAD(records->paths.pool.count);
    return view;
}

const struct mcx_path *mcx_view_path(const struct mcx_view *view, uint32_t number)
{
    mcx_steps(1);
    if (number + MCX_AHEAD < view->paths)
        mcx_prefetch_path(mcx_path_numbered(view->records, number + MCX_AHEAD),
                          mcx_path_numbered(view->records, number + MCX_AHEAD / 2));
    const struct mcx_path *path = mcx_path_numbered(view->records, number);
    return MCX_LOAD(path->activity) ? path : NULL;
}

const struct mcx_sample *mcx_view_sample(const struct mcx_view *view, uint32_t number)
{
    mcx_steps(1);
    const struct mcx_sample *sample = MCX_AT(view->records->samples.pool, mcx_sample, number);
    const struct mcx_finding *finding = &sample->finding;
    return mcx_view_has(view, MCX_LOAD(finding->timed_path)) &&
                   (!finding->path || mcx_view_has(view, finding->path))
               ? sample
               : NULL;
}

uint32_t mcx_column_length(const struct mcx_view *view, enum mcx_column column)
{
    if (column == MCX_SEATS_COUNTERS)
        return view->seats * MCX_SEAT_COUNTERS;
    if (column >= MCX_WAITS_COUNT)
        return view->waits;
    if (column >= MCX_REGIONS_COUNT)
        return view->regions;
    if (column >= MCX_SAMPLES_COUNT)
        return view->samples;
    if (column >= MCX_LINKS_TIMED)
        return view->links;
    if (column == MCX_ARCS_COUNTED)
        return view->arcs;
    return column == MCX_PATHS_TICKS ? view->paths : 1;
}

static uint64_t path_ticks(const struct mcx_view *view, uint32_t number)
{
    const struct mcx_path *path = mcx_path_numbered(view->records, number);
    return mcx_load_64(&path->ticks) + (path == view->running ? view->clock.uncharged : 0);
}

static uint64_t counted_calls(const struct mcx_records *records, uint32_t number)
{
    const struct mcx_counter *counter = MCX_LOAD(MCX_AT(records->arcs, mcx_arc, number)->counter);
    return counter ? mcx_counter_calls(counter) : 0;
}

#define FIELD(set, type, field) mcx_load_64(&MCX_AT(view->records->set.pool, type, number)->field)

uint64_t mcx_counter(const struct mcx_view *view, enum mcx_column column, uint32_t number)
{
    mcx_steps(1);
    switch (column) {
    case MCX_THREAD_CPU:
        return view->clock.cpu_ns;
    case MCX_THREAD_READY:
        return view->ready_ns;
    case MCX_WAITS_COUNT:
        return FIELD(waits, mcx_wait, count);
    case MCX_WAITS_TICKS:
        return FIELD(waits, mcx_wait, ticks);
    case MCX_THREAD_UNSAMPLED:
        return mcx_sampler_missed_ns(view->thread);
    case MCX_THREAD_OVERHEAD:
        return mcx_load_64(mcx_counting_events() ? &view->thread->events.overhead
                                                 : &view->thread->clock.overhead);
    case MCX_THREAD_DOUBTFUL:
        return mcx_load_64(&view->thread->stack.doubtful);
    case MCX_PATHS_TICKS:
        return path_ticks(view, number);
    case MCX_ARCS_COUNTED:
        return counted_calls(view->records, number);
    case MCX_LINKS_TIMED:
        return FIELD(links, mcx_link, timed);
    case MCX_LINKS_COUNTED:
        return FIELD(links, mcx_link, counted);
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
        return mcx_team_counter(view->thread, number);
    default:
        return 0;
    }
}
