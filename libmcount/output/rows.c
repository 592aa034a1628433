#include "libmcount/output/rows.h"

#include "libmcount/base/options.h"
#include "libmcount/base/timer.h"
#include "libmcount/output/baseline.h"
#include "libmcount/output/parallel_rows.h"
#include "libmcount/output/wait_rows.h"
#include "libmcount/track/extremes.h"
#include "libmcount/track/identity.h"

// A path has a row if it has calls or cost, or leads to one that has.
static void number_paths(struct mcx_draft *draft, size_t thread)
{
    const struct mcx_tally *tally = &draft->tallies[thread];
    uint8_t *traits = tally->shares.traits;
    for (uint32_t i = tally->snapshot.paths - 1; i > 0; i--) {
        if (!tally->path_calls[i] && !tally->shares.self[i] &&
            !(traits[i] & (MCX_TRAIT_WANTED | MCX_TRAIT_WAITED)))
            continue;
        const struct mcx_path *parent =
            mcx_parent_of(tally->snapshot.records, mcx_snapshot_path(&tally->snapshot, i));
        MCX_CHECK(parent->number < i);
        traits[i] |= MCX_TRAIT_WANTED;
        traits[parent->number] |= MCX_TRAIT_WANTED;
    }
    for (uint32_t i = 0; i < tally->snapshot.paths; i++) {
        const bool wanted = i > 0 && traits[i] & MCX_TRAIT_WANTED;
        draft->path_rows[thread][i] = wanted ? (uint32_t)draft->profile.path_count++ : MCX_NO_ROW;
        draft->profile.run.total += wanted ? tally->shares.self[i] : 0;
    }
}

bool mcx_number_paths(struct mcx_draft *draft)
{
    if (!MCX_NEW_ARRAY(&draft->arena, draft->path_rows, draft->profile.thread_count))
        return false;
    for (size_t row = 0; row < draft->profile.thread_count; row++) {
        struct mcx_tally *tally = &draft->tallies[row];
        if (!MCX_NEW_FULL_ARRAY(&draft->arena, draft->path_rows[row], tally->snapshot.paths) ||
            (mcx_options->metric == MCX_METRIC_CPU && !mcx_tally_waits(tally, &draft->arena)))
            return false;
        mcx_settle_seats(tally);
        number_paths(draft, row);
    }
    return true;
}

static uint64_t widen(uint32_t row)
{
    return row == MCX_NO_ROW ? MCX_NONE : row;
}

static struct mcx_path_row path_row_of(const struct mcx_draft *draft, size_t thread,
                                       uint32_t number)
{
    const struct mcx_tally *tally = &draft->tallies[thread];
    const struct mcx_path *path = mcx_snapshot_path(&tally->snapshot, number);
    const uint8_t traits = tally->shares.traits[number];
    return (struct mcx_path_row){
        .parent = widen(draft->path_rows[thread][path->parent ? path->parent->number : 0]),
        .function = mcx_draft_function(draft, path),
        .thread = thread,
        .flags = (traits & MCX_TRAIT_SPLIT ? MCX_PATH_SPLIT : 0U) |
                 (traits & MCX_TRAIT_WAIT_SPLIT ? MCX_PATH_WAIT_SPLIT : 0U) |
                 (path->parent ? 0U : MCX_PATH_TRUNCATED),
        .calls = tally->path_calls[number],
        .self = tally->shares.self[number],
        .wait = traits & MCX_TRAIT_WAITED ? tally->path_waits[number] : 0};
}

bool mcx_add_paths(struct mcx_draft *draft)
{
    struct mcx_profile *profile = &draft->profile;
    if (!MCX_NEW_FULL_ARRAY(&draft->arena, profile->paths, profile->path_count))
        return false;
    for (size_t thread = 0; thread < profile->thread_count; thread++)
        for (uint32_t i = 1; i < draft->tallies[thread].snapshot.paths; i++)
            if (draft->path_rows[thread][i] != MCX_NO_ROW)
                profile->paths[draft->path_rows[thread][i]] = path_row_of(draft, thread, i);
    return true;
}

static uint64_t link_time(struct mcx_place place)
{
    return place.module ? place.address - place.module->bias : 0;
}

static void add_samples(struct mcx_draft *draft, size_t thread)
{
    struct mcx_profile *profile = &draft->profile;
    const struct mcx_snapshot *snapshot = &draft->tallies[thread].snapshot;
    for (uint32_t i = 0; i < snapshot->samples; i++) {
        const struct mcx_sample *sample = mcx_snapshot_sample(snapshot, i);
        if (!sample || !sample->finding.path)
            continue;
        const struct mcx_finding *finding = &sample->finding;
        const uint32_t path = draft->path_rows[thread][finding->path->number];
        const uint64_t weight = mcx_recorded(snapshot, MCX_SAMPLES_WEIGHT, i);
        if (path == MCX_NO_ROW || !weight ||
            mcx_draft_module(draft, finding->place.module) == MCX_NONE)
            continue;
        profile->samples[profile->sample_count++] =
            (struct mcx_sample_row){path,
                                    mcx_draft_module(draft, finding->place.module),
                                    link_time(finding->place),
                                    mcx_draft_module(draft, finding->leaf.module),
                                    link_time(finding->leaf),
                                    mcx_draft_module(draft, finding->entry.module),
                                    link_time(finding->entry),
                                    weight};
    }
}

static void add_regions(struct mcx_draft *draft, size_t thread, bool ended)
{
    struct mcx_profile *profile = &draft->profile;
    const struct mcx_snapshot *snapshot = &draft->tallies[thread].snapshot;
    const bool current = mcx_extremes_are_current(snapshot->thread);
    const size_t first = profile->region_count;
    struct mcx_region_row *rows = profile->regions + first;
    profile->region_count += snapshot->regions;
    for (uint32_t i = 0; i < snapshot->regions; i++) {
        const struct mcx_region *region = MCX_AT(snapshot->records->regions.pool, mcx_region, i);
        rows[i] = (struct mcx_region_row){.parent = MCX_NONE, .thread = thread};
        if (!MCX_LOAD(region->name))
            continue;
        const uint64_t longest = current ? region->longest : 0;
        rows[i] =
            (struct mcx_region_row){region->parent ? first + region->parent->number : MCX_NONE,
                                    thread,
                                    mcx_draft_string(draft, region->name),
                                    mcx_recorded(snapshot, MCX_REGIONS_COUNT, i),
                                    mcx_ns_from_ticks(mcx_recorded(snapshot, MCX_REGIONS_TICKS, i)),
                                    mcx_ns_from_ticks(mcx_min(region->shortest, longest)),
                                    mcx_ns_from_ticks(longest),
                                    mcx_recorded(snapshot, MCX_REGIONS_ABANDONED, i)};
    }
    for (const struct mcx_region *open = MCX_LOAD(snapshot->thread->regions.open); ended && open;
         open = open->parent)
        if (open->number < snapshot->regions)
            rows[open->number].unclosed++;
}

static void add_thread(struct mcx_draft *draft, size_t row)
{
    struct mcx_run *run = &draft->profile.run;
    const struct mcx_tally *tally = &draft->tallies[row];
    const struct mcx_identity *identity = &tally->snapshot.thread->identity;
    char name[MCX_THREAD_NAME_SIZE];
    mcx_thread_name(tally->snapshot.thread, name);
    draft->profile.threads[row] = (struct mcx_thread_row){.tid = (uint64_t)identity->tid,
                                                          .name = mcx_draft_string(draft, name),
                                                          .threads = identity->owners,
                                                          .overhead = tally->shares.overhead,
                                                          .outside = tally->shares.self[0]};
    run->overhead += tally->shares.overhead;
    run->outside += tally->shares.self[0];
    run->samples += tally->samples;
    run->split_cost += tally->shares.divided;
    run->stretched_ns += tally->stretched_ns;
}

static void describe_waiting(struct mcx_thread_row *row, const struct mcx_tally *tally)
{
    uint64_t waited = 0;
    for (uint32_t i = 0; i < tally->snapshot.paths; i++)
        waited += tally->shares.traits[i] & MCX_TRAIT_WAITED ? tally->path_waits[i] : 0;
    row->outside_wait = tally->path_waits[0];
    row->ready_ns = mcx_min(mcx_recorded(&tally->snapshot, MCX_THREAD_READY, 0), waited);
    row->flags |= tally->snapshot.ready_known ? MCX_THREAD_READY_KNOWN : 0;
}

bool mcx_add_threads(struct mcx_draft *draft, bool ended)
{
    struct mcx_profile *profile = &draft->profile;
    struct mcx_arena *arena = &draft->arena;
    const bool waits = mcx_options->metric == MCX_METRIC_CPU;
    size_t samples = 0, regions = 0, wait_rows = 0;
    for (size_t row = 0; row < profile->thread_count; row++) {
        samples += draft->tallies[row].snapshot.samples;
        wait_rows += draft->tallies[row].snapshot.waits + 1;
        regions += draft->tallies[row].snapshot.regions;
    }
    if (!MCX_NEW_ARRAY(arena, profile->threads, profile->thread_count) ||
        !MCX_NEW_ARRAY(arena, profile->samples, samples) ||
        !MCX_NEW_ARRAY(arena, profile->waits, wait_rows) ||
        !MCX_NEW_ARRAY(arena, profile->regions, regions))
        return false;
    for (size_t row = 0; row < profile->thread_count; row++, mcx_steps(100)) {
        add_thread(draft, row);
        add_samples(draft, row);
        add_regions(draft, row, ended);
        if (waits) {
            describe_waiting(&profile->threads[row], &draft->tallies[row]);
            mcx_add_wait_rows(draft, row);
        }
    }
    return true;
}
