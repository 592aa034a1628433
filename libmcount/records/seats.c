#include "libmcount/records/seats.h"

#include "libmcount/code/modules.h"
#include "libmcount/records/paths.h"

struct mcx_path *mcx_waiting_path(struct mcx_records *records, struct mcx_path *parent,
                                  enum mcx_made_up kind)
{
    static struct mcx_function *functions[MCX_IN_MODULE];
    if (!MCX_LOAD(functions[kind]))
        MCX_STORE(functions[kind], mcx_made_up_function(mcx_executable, kind));
    return functions[kind] ? mcx_path_to(records, parent, functions[kind]) : NULL;
}

struct mcx_seating *mcx_seating_new(struct mcx_records *records)
{
    struct mcx_seating *seating = MCX_NEW(&records->arena, mcx_seating);
    if (!seating)
        return NULL;
    seating->parallels.table = seating->seats.table = MCX_NO_TABLE;
    seating->idle = mcx_waiting_path(records, records->root, MCX_BETWEEN_REGIONS);
    return seating->idle ? seating : NULL;
}

static bool is_same_region(const void *record, const void *wanted)
{
    const struct mcx_parallel *a = record, *b = wanted;
    return a->level == b->level && a->from == b->from && !mcx_module_is_unloaded(a->module);
}

struct mcx_parallel *mcx_parallel_for(struct mcx_records *records, struct mcx_seating *seating,
                                      const struct mcx_parallel *wanted)
{
    struct mcx_set *set = &seating->parallels;
    struct mcx_parallel *parallel =
        mcx_table_find_if(set->table, wanted->key, is_same_region, wanted);
    if (parallel)
        return parallel;
    const struct mcx_module *module = mcx_module_at(wanted->code);
    struct mcx_path *barrier = mcx_waiting_path(records, wanted->path, MCX_AT_BARRIER);
    if (module && barrier)
        parallel =
            mcx_record_new(records, &set->pool, &set->table, MCX_DENSE, sizeof *parallel, NULL);
    if (!parallel)
        return NULL;
    parallel->key = wanted->key;
    parallel->from = wanted->from;
    parallel->level = wanted->level;
    parallel->module = module;
    parallel->barrier = barrier;
    wanted->path->stats->starts_regions = true;
    mcx_table_add(set->table, &parallel->key);
    return parallel;
}

// Paths link only to their parents, and there may be no room for a list of them.
static struct mcx_path *copy_of(struct mcx_records *records, const struct mcx_path *path)
{
    size_t depth = 0;
    for (const struct mcx_path *at = path; at && at->number; at = at->parent)
        depth++;
    struct mcx_path *copy = records->root;
    while (copy && depth-- > 0) {
        const struct mcx_path *at = path;
        for (size_t i = 0; i < depth; i++)
            at = at->parent;
        copy = mcx_path_to(records, copy, at->stats->function);
    }
    return copy;
}

struct mcx_seat *mcx_seat_for(struct mcx_records *records, struct mcx_seating *seating,
                              struct mcx_parallel *parallel, uint32_t team, uint32_t member)
{
    struct mcx_set *set = &seating->seats;
    const struct mcx_key key = MCX_KEY(parallel, (uintptr_t)team * (team - 1) / 2 + member);
    struct mcx_seat *seat = mcx_table_find(set->table, key);
    if (seat)
        return seat;
    struct mcx_path *path = member ? copy_of(records, parallel->path) : parallel->path;
    struct mcx_path *barrier = path ? mcx_waiting_path(records, path, MCX_AT_BARRIER) : NULL;
    if (barrier)
        seat = mcx_record_new(records, &set->pool, &set->table, MCX_DENSE, sizeof *seat, NULL);
    if (!seat)
        return NULL;
    seat->key = key;
    seat->team = team;
    seat->member = member;
    seat->body = path;
    seat->barrier = barrier;
    MCX_STORE(seat->path, path);
    mcx_table_add(set->table, &seat->key);
    return seat;
}

void mcx_seat_find_body(struct mcx_records *records, struct mcx_seat *seat)
{
    struct mcx_function *function = mcx_function_in(seat->parallel->code);
    struct mcx_path *body = function ? mcx_path_to(records, seat->path, function) : NULL;
    struct mcx_path *barrier = body ? mcx_waiting_path(records, body, MCX_AT_BARRIER) : NULL;
    if (!barrier)
        return;
    seat->body = body;
    MCX_STORE(seat->barrier, barrier);
    if (seat->member == 0)
        seat->parallel->barrier = barrier;
}

uint64_t mcx_seat_spell(const struct mcx_seat *seat, uint64_t now)
{
    const struct mcx_parallel *parallel = seat->parallel;
    const int32_t later_runs = (int32_t)(MCX_LOAD(parallel->ended) - seat->run);
    if (later_runs == 0)
        now = mcx_min(now, parallel->ended_at);
    // Other teams have run it since, so this run is taken to have been as long as their last.
    if (later_runs > 0)
        now = mcx_min(now, seat->started_at + parallel->length);
    return mcx_excess(now, seat->since);
}
