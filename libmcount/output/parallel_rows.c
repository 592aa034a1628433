#include "libmcount/output/parallel_rows.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/timer.h"
#include "libmcount/output/baseline.h"
#include "libmcount/track/team.h"

// A finished one, or NULL.
static const struct mcx_seat *seat_of(const struct mcx_snapshot *snapshot, uint32_t number)
{
    const struct mcx_seat *seat =
        MCX_AT(snapshot->thread->team.seating->seats.pool, mcx_seat, number);
    return mcx_snapshot_has(snapshot, MCX_LOAD(seat->path)) ? seat : NULL;
}

static uint64_t count_of(const struct mcx_snapshot *snapshot, uint32_t seat,
                         enum mcx_seat_counter counter)
{
    return mcx_recorded(snapshot, MCX_SEATS_COUNTERS, seat * MCX_SEAT_COUNTERS + counter);
}

static uint64_t ns_of(const struct mcx_snapshot *snapshot, uint32_t seat,
                      enum mcx_seat_counter counter)
{
    return mcx_ns_from_ticks(count_of(snapshot, seat, counter));
}

static uint64_t edges_as_worker(const struct mcx_snapshot *snapshot, uint32_t number)
{
    const struct mcx_seat *seat = seat_of(snapshot, number);
    return seat && seat->member && mcx_snapshot_has(snapshot, MCX_LOAD(seat->barrier))
               ? ns_of(snapshot, number, MCX_SEAT_EDGES)
               : 0;
}

// Divides a worker's cost, or its time off the CPU, as its elapsed time was divided.
static void share_idle(struct mcx_tally *tally, uint64_t *amounts, uint8_t trait)
{
    const struct mcx_snapshot *snapshot = &tally->snapshot;
    uint64_t *idle = &amounts[snapshot->thread->team.seating->idle->number];
    struct mcx_dealer dealer = {*idle, 0};
    for (uint32_t i = 0; i < snapshot->seats; i++)
        dealer.weight += edges_as_worker(snapshot, i) + ns_of(snapshot, i, MCX_SEAT_IDLE);
    for (uint32_t i = 0; i < snapshot->seats; i++) {
        const struct mcx_seat *seat = seat_of(snapshot, i);
        const struct mcx_path *barrier = seat ? MCX_LOAD(seat->barrier) : NULL;
        if (!mcx_snapshot_has(snapshot, barrier))
            continue;
        const uint64_t part =
            mcx_deal(&dealer, mcx_min(edges_as_worker(snapshot, i), dealer.weight));
        *idle -= part;
        amounts[barrier->number] += part;
        tally->shares.traits[barrier->number] |= part ? trait : 0;
    }
}

void mcx_settle_seats(struct mcx_tally *tally)
{
    const struct mcx_snapshot *snapshot = &tally->snapshot;
    if (!snapshot->seats)
        return;
    share_idle(tally, tally->shares.self, MCX_TRAIT_WANTED);
    if (tally->path_waits)
        share_idle(tally, tally->path_waits, MCX_TRAIT_WAITED);
    for (uint32_t i = 0; i < snapshot->seats; i++)
        if (seat_of(snapshot, i) && count_of(snapshot, i, MCX_SEAT_WORK))
            tally->shares.traits[seat_of(snapshot, i)->path->number] |= MCX_TRAIT_WANTED;
}

static void add_seat(struct mcx_draft *draft, size_t thread, uint32_t number)
{
    const struct mcx_snapshot *snapshot = &draft->tallies[thread].snapshot;
    const struct mcx_seat *seat = seat_of(snapshot, number);
    if (!seat || mcx_draft_module(draft, seat->parallel->module) == MCX_NONE)
        return;
    const struct mcx_parallel *parallel = seat->parallel;
    const uint32_t path = draft->path_rows[thread][seat->path->number];
    const struct mcx_function *caller = seat->path->stats->function;
    // With -finstrument-functions, the path's function may be inlined into other code.
    const bool in_caller =
        caller->module == parallel->module && mcx_range_holds(caller->code, parallel->from - 1, 1);
    const struct mcx_parallel_row row = {
        .path = path == MCX_NO_ROW ? MCX_NONE : path,
        .thread = thread,
        .module = mcx_draft_module(draft, parallel->module),
        .address = parallel->code - parallel->module->bias,
        .call_address = in_caller ? parallel->from - 1 - parallel->module->bias : 0,
        .level = parallel->level,
        .team = seat->team,
        .member = seat->member,
        .runs = count_of(snapshot, number, MCX_SEAT_RUNS),
        .work_ns = ns_of(snapshot, number, MCX_SEAT_WORK),
        .barrier_ns =
            ns_of(snapshot, number, MCX_SEAT_BARRIER) + ns_of(snapshot, number, MCX_SEAT_EDGES),
        .lock_ns = ns_of(snapshot, number, MCX_SEAT_LOCK),
        .longest_ns = ns_of(snapshot, number, MCX_SEAT_LONGEST)};
    if ((row.runs || row.work_ns || row.barrier_ns || row.lock_ns) && row.member < row.team)
        draft->profile.parallels[draft->profile.parallel_count++] = row;
}

static void name_made_up(struct mcx_draft *draft, size_t index)
{
    static const char *const names[] = {[MCX_AT_BARRIER] = "(OpenMP barrier)",
                                        [MCX_AT_LOCK] = "(OpenMP lock)",
                                        [MCX_BETWEEN_REGIONS] = "(OpenMP idle)"};
    struct mcx_function_row *row = &draft->profile.functions[index];
    const struct mcx_module *module = draft->origins[row->module].module;
    const enum mcx_made_up kind = mcx_made_up_at(module, (uintptr_t)row->address + module->bias);
    if (kind == MCX_REAL)
        return;
    const bool waiting = kind != MCX_IN_MODULE;
    row->name = mcx_draft_string(draft, waiting ? names[kind] : "(no profiled caller)");
    row->flags |= (waiting ? MCX_FUNCTION_WAITING : MCX_FUNCTION_LIBRARY) |
                  (kind == MCX_BETWEEN_REGIONS ? MCX_FUNCTION_IDLE : 0U);
    // Without an anchor, as under LD_PRELOAD, waiting has no row, and goes to mcountx_outside.
    const uint64_t carrier =
        draft->origins[0].extra.outside + (module->anchor.end ? MCX_ANCHOR_ROW_SIZE : 0);
    draft->carriers[index] = (struct mcx_carrier){waiting ? carrier : 0, 0, MCX_KIN_PIECE};
}

void mcx_name_made_up(struct mcx_draft *draft)
{
    for (size_t i = 0; i < draft->profile.function_count; i++, mcx_steps(1))
        name_made_up(draft, i);
}

// Whatever kept it from being seen, a region's code then turns up with no caller.
static bool has_orphan(const struct mcx_draft *draft, const struct mcx_snapshot *snapshot)
{
    for (uint32_t i = 1; i < snapshot->paths; i++) {
        const struct mcx_path *path = mcx_snapshot_path(snapshot, i);
        if (!path || !path->parent)
            continue;
        const bool orphan =
            path->parent->number
                ? mcx_made_up_kind(path->parent->stats->function) == MCX_BETWEEN_REGIONS
                : !snapshot->seats;
        const uint32_t row = orphan ? mcx_draft_function(draft, path) : MCX_NO_ROW;
        if (row != MCX_NO_ROW &&
            mcx_is_outlined(draft->profile.strings + draft->profile.functions[row].name))
            return true;
    }
    return false;
}

bool mcx_add_parallels(struct mcx_draft *draft)
{
    struct mcx_profile *profile = &draft->profile;
    size_t seats = 0;
    for (size_t i = 0; i < profile->thread_count; i++) {
        seats += draft->tallies[i].snapshot.seats;
        if (i > 0 && !mcx_lost(MCX_LOSS_PARALLEL) && has_orphan(draft, &draft->tallies[i].snapshot))
            mcx_lose(MCX_LOSS_PARALLEL);
    }
    if (!MCX_NEW_ARRAY(&draft->arena, profile->parallels, seats))
        return false;
    for (size_t i = 0; i < profile->thread_count; i++)
        for (uint32_t seat = 0; seat < draft->tallies[i].snapshot.seats; seat++)
            add_seat(draft, i, seat);
    return true;
}
