#include "tools/report/sum/timeline.h"

static void sort_slices(struct timeline *timeline)
{
    TABLE_SORT(timeline->slices, row, (uint64_t)row->episode->process << 32 | row->episode->thread,
               row->from_ns, DOWN(row->to_ns), row->depth);
}

static bool is_estimate(const struct slice *slice)
{
    return slice->episode->flags & MCX_SLOW_ESTIMATED;
}

// Where an estimated slice overlaps a measured one, it grows to hold that one if it called it.
// Otherwise it is cut at the measured slice's edge, and keeps the side that has its middle.
static void give_way(struct slice *estimate, const struct slice *measured)
{
    uint64_t *ends[] = {&estimate->from_ns, &estimate->to_ns};
    bool early = estimate->from_ns < measured->from_ns && measured->from_ns < estimate->to_ns &&
                 estimate->to_ns <= measured->to_ns;
    bool late = measured->from_ns <= estimate->from_ns && estimate->from_ns < measured->to_ns &&
                measured->to_ns < estimate->to_ns;
    if (!early && !late)
        return;
    uint64_t middle = estimate->from_ns + (estimate->to_ns - estimate->from_ns) / 2;
    uint64_t edge = early ? measured->from_ns : measured->to_ns;
    if (measured->depth > estimate->depth)
        *ends[early] = early ? measured->to_ns : measured->from_ns;
    else
        *ends[middle < edge] = edge;
}

// Going forwards in time, `open` holds the slices that have begun and not ended.
static void fit_estimates(struct timeline *timeline)
{
    struct slice *slices = timeline->slices.rows;
    SCOPED size_t *open = xcalloc(timeline->slices.count, sizeof *open);
    size_t open_count = 0;
    for (size_t i = 0; i < timeline->slices.count; i++) {
        const struct episode *episode = slices[i].episode;
        size_t kept = 0;
        for (size_t j = 0; j < open_count; j++) {
            struct slice *other = &slices[open[j]];
            if (!on_one_track(other->episode, episode) || other->to_ns <= episode->start_ns)
                continue;
            open[kept++] = open[j];
            if (is_estimate(other) && !is_estimate(&slices[i]))
                give_way(other, &slices[i]);
            else if (is_estimate(&slices[i]) && !is_estimate(other))
                give_way(&slices[i], other);
        }
        open_count = kept;
        open[open_count++] = i;
    }
}

// Whatever still sticks out is cut, so that any file gives a timeline that nests.
static void nest(struct timeline *timeline)
{
    sort_slices(timeline);
    fit_estimates(timeline);
    sort_slices(timeline);
    struct slice *slices = timeline->slices.rows;
    for (size_t i = 1; i < timeline->slices.count; i++) {
        size_t parent = on_one_track(slices[i - 1].episode, slices[i].episode) ? i - 1 : NO_ROW;
        while (parent != NO_ROW && slices[parent].to_ns <= slices[i].from_ns)
            parent = slices[parent].parent;
        slices[i].parent = parent;
        if (parent != NO_ROW && slices[i].to_ns > slices[parent].to_ns)
            slices[i].to_ns = slices[parent].to_ns;
    }
}

static void add_slice(struct timeline *timeline, const struct episode *episode, size_t depth)
{
    TABLE_APPEND(timeline->slices, .episode = episode, .parent = NO_ROW, .depth = depth,
                 .from_ns = episode->start_ns, .to_ns = episode->start_ns + episode->duration_ns);
}

void timeline_of_calls(struct timeline *timeline, const struct report *report)
{
    const struct model *model = report->model;
    const struct selection *selection = report->selection;
    *timeline = (struct timeline){0};
    EACH (call, model->slow_calls)
        if (selection->paths[call->subject].covered &&
            !selection->functions[model->paths.rows[call->subject].function].hidden)
            add_slice(timeline, call, report->paths.rows[report->sum_of[call->subject]].depth);
    nest(timeline);
}

void timeline_of_regions(struct timeline *timeline, const struct report *report)
{
    const struct model *model = report->model;
    *timeline = (struct timeline){0};
    // A parent comes before its children, so a region's row serves as its depth.
    EACH (region_run, model->region_runs)
        if (report->selection->threads[region_run->thread])
            add_slice(timeline, region_run, region_run->subject);
    nest(timeline);
}
