#include "libmcount/sampling/hits.h"

#include "libmcount/clock.h"
#include "libmcount/options.h"
#include "libmcount/unwind/trace.h"

// Past this many different hits in a thread, new ones keep their path but not their addresses.
enum { MOST_DETAILED_HITS = 250000, LONGEST_TRACE = 96 };

static uint64_t key_of(const struct mcx_hit *hit)
{
    const struct mcx_place places[] = {hit->place, hit->leaf, hit->entry};
    uint64_t key = mcx_mix(mcx_mix(0, (uintptr_t)hit->account), (uintptr_t)hit->path);
    for (size_t i = 0; i < MCX_COUNT_OF(places); i++)
        key = mcx_mix(mcx_mix(key, (uintptr_t)places[i].module), places[i].address);
    return key;
}

static struct mcx_hit *hit_like(struct mcx_state *thread, struct mcx_hit *model)
{
    struct mcx_hit *hit = mcx_table_find(thread->table, key_of(model));
    if (!hit && thread->hit_count >= MOST_DETAILED_HITS) {
        model->place = model->leaf = model->entry = (struct mcx_place){NULL, 0};
        hit = mcx_table_find(thread->table, key_of(model));
    }
    if (hit)
        return hit;
    hit = MCX_NEW_RECORD(thread, mcx_hit);
    if (!hit)
        return NULL;
    *hit = *model;
    thread->hit_count++;
    MCX_PUSH(thread->hits, hit);
    mcx_table_add(thread, &hit->node, key_of(model));
    return hit;
}

static void record(struct mcx_state *thread, const struct mcx_registers *registers, uint64_t weight)
{
    struct mcx_callee *callees[LONGEST_TRACE];
    struct mcx_trace trace = {callees, LONGEST_TRACE, 0, NULL, NULL, 0};
    struct mcx_sighting sighting = {MCX_IN_PROGRAM, {NULL, 0}, {NULL, 0}, {NULL, 0}};
    mcx_trace(thread, registers, MCX_FROM_SAMPLE, &trace, &sighting);
    // The time of timing is known already, from calibration.
    if (sighting.where == MCX_IN_TIMING_HOOK && !mcx_counting_events())
        return;

    const struct mcx_frame *frame = trace.frame ? trace.frame : thread->top;
    struct mcx_hit model = {.account = (thread->jumped ? frame : thread->top)->account};
    if (sighting.where == MCX_IN_PROGRAM) {
        model.path = mcx_trace_path(thread, frame->path, &trace);
        model.place = sighting.place;
        model.leaf = sighting.leaf;
        model.entry = sighting.entry;
    }
    struct mcx_hit *hit = hit_like(thread, &model);
    if (hit) {
        hit->astray |= !thread->jumped && (trace.frame ? trace.frame != thread->top : trace.count);
        hit->count.value++;
        hit->weight.value += weight;
    }
}

void mcx_hits_record(struct mcx_state *thread, const struct mcx_registers *registers,
                     uint64_t weight)
{
    mcx_clock_charge(thread);
    record(thread, registers, weight);
    mcx_clock_discount(thread);
}
