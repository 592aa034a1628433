#include "libmcount/track/jumps.h"

#include "libmcount/records/calls.h"
#include "libmcount/track/costs.h"

enum { MOST_JUMPS = 64 };

// NOLINTBEGIN(bugprone-macro-parentheses): `edge` is a name being declared
#define EACH_JUMP(edge, arc)                                                                       \
    for (unsigned edge##_left = MOST_JUMPS; edge##_left; edge##_left = 0)                          \
        for (const struct mcx_edge *edge = (arc)->jumps; edge && edge##_left;                      \
             edge = edge->older_jump, edge##_left--)
// NOLINTEND(bugprone-macro-parentheses)

void mcx_jump_note(struct mcx_records *records, struct mcx_arc *arc, struct mcx_edge *edge)
{
    if (!edge->timed && !edge->counted && arc->jumps != edge) {
        edge->older_jump = arc->jumps;
        MCX_STORE(arc->jumps, edge);
    }
    struct mcx_arc *jumper = mcx_arc_of(records, edge->caller->stats->function, mcx_arc_from(arc));
    const uint32_t calls = jumper ? jumper->stands_for : 0;
    if (jumper)
        jumper->stands_for = 0;
    arc->stands_for = calls & INT32_MAX;
    mcx_arch_add(&edge->counted, calls);
}

static uint64_t time_by(const struct mcx_edge *edge)
{
    const uint64_t mean = mcx_scale(edge->path->ticks, MCX_COST_UNIT, edge->timed);
    return mcx_scale(edge->counted + 1,
                     mcx_excess(mean, mcx_costs(false)->in_callee) + MCX_COST_UNIT, MCX_COST_UNIT);
}

uint64_t mcx_direct_calls(const struct mcx_arc *arc)
{
    uint64_t calls = 0;
    EACH_JUMP (edge, arc)
        calls += mcx_load_64(&edge->counted);
    // The jumpers' latest calls are not among those yet, so a small shortfall is no evidence.
    return mcx_excess(mcx_counter_calls(arc->counter), calls + calls / 4);
}

struct mcx_function *mcx_likely_jumper(const struct mcx_thread *thread,
                                       const struct mcx_function *function, uintptr_t from)
{
    const struct mcx_arc *arc = mcx_arc_of(&thread->records, function, from);
    if (!arc || !arc->jumps)
        return NULL;
    uint64_t time = 0;
    EACH_JUMP (edge, arc)
        time += time_by(edge);
    const uint64_t chance = mcx_mix(mcx_mix(thread->clock.last, function->number), 0);
    if (chance % (mcx_counter_calls(arc->counter) + 1) < mcx_direct_calls(arc))
        return NULL;
    uint64_t pick = mcx_mix(chance, 0) % (time + 1);
    EACH_JUMP (edge, arc) {
        if (pick <= time_by(edge))
            return edge->caller->stats->function;
        pick -= time_by(edge);
    }
    return NULL;
}
