#include "libmcount/output/arcs.h"

#include "libmcount/records/calls.h"

// Many edges, of many threads, may have one arc. A hash table of the rows finds it.
struct job {
    struct mcx_draft *draft;
    uint32_t *slots; // a row plus one, or 0
    size_t mask;
    struct mcx_arc_row waiting[MCX_AHEAD]; // for their slots to arrive in the cache
    size_t turn;
};

static uint64_t address_of(const struct mcx_path *caller, uintptr_t from)
{
    return mcx_made_call(caller, from) ? from - 1 - caller->stats->function->module->bias : 0;
}

static size_t hash_of(struct mcx_arc_row arc)
{
    return (size_t)mcx_mix(arc.callee << 32 | (uint32_t)arc.caller, arc.address);
}

static void merge(const struct job *job, struct mcx_arc_row arc)
{
    struct mcx_profile *profile = &job->draft->profile;
    for (size_t i = hash_of(arc); arc.calls; i++) {
        uint32_t *slot = &job->slots[i & job->mask];
        if (!*slot) {
            profile->arcs[profile->arc_count++] = arc;
            *slot = (uint32_t)profile->arc_count;
            return;
        }
        struct mcx_arc_row *row = &profile->arcs[*slot - 1];
        if (row->callee == arc.callee && row->caller == arc.caller && row->address == arc.address) {
            row->calls += arc.calls;
            return;
        }
    }
}

static void add_row(struct job *job, struct mcx_arc_row arc)
{
    __builtin_prefetch(&job->slots[hash_of(arc) & job->mask]);
    merge(job, job->waiting[job->turn]);
    job->waiting[job->turn] = arc;
    job->turn = job->turn + 1 < MCX_AHEAD ? job->turn + 1 : 0;
}

// A thread that is running may have made calls since its paths got their rows. Those are left out.
static void add_calls(struct job *job, const struct mcx_call_list *list, size_t index)
{
    struct mcx_draft *draft = job->draft;
    struct mcx_calls calls;
    if (!mcx_calls_at(list, index, &calls) || mcx_is_superseded(calls.path->stats->function))
        return;
    const struct mcx_call_source source = mcx_calls_source(list, index);
    const uint32_t caller = mcx_draft_function(draft, calls.caller);
    const uint32_t callee = mcx_draft_function(draft, calls.path);
    if (callee == MCX_NO_ROW || (caller == MCX_NO_ROW && calls.caller->number))
        return;
    const uint64_t module = mcx_draft_module(draft, source.module);
    if (module == MCX_NONE)
        return;
    draft->profile.modules[module].flags |= MCX_MODULE_PROFILED;
    add_row(job, (struct mcx_arc_row){caller == MCX_NO_ROW ? MCX_NONE : caller, callee,
                                      address_of(calls.caller, source.from),
                                      calls.timed + calls.counted});
}

bool mcx_add_arcs(struct mcx_draft *draft)
{
    struct job job = {.draft = draft, .mask = 1};
    size_t edges = 0;
    for (size_t row = 0; row < draft->profile.thread_count; row++)
        edges += draft->tallies[row].calls.length;
    while (job.mask < 3 * edges)
        job.mask = 2 * job.mask + 1;
    if (!MCX_NEW_FULL_ARRAY(&draft->arena, job.slots, job.mask + 1) ||
        !MCX_NEW_ARRAY(&draft->arena, draft->profile.arcs, edges))
        return false;
    for (size_t row = 0; row < draft->profile.thread_count; row++)
        for (size_t i = 0; i < draft->tallies[row].calls.length; i++)
            add_calls(&job, &draft->tallies[row].calls, i);
    for (size_t i = 0; i < MCX_AHEAD; i++)
        add_row(&job, (struct mcx_arc_row){0});
    return true;
}
