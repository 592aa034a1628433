#include "libmcount/hooks/pg.h"

#include "libmcount/base/losses.h"
#include "libmcount/hooks/early.h"
#include "libmcount/hooks/light.h"
#include "libmcount/records/paths.h"
#include "libmcount/track/budget.h"
#include "libmcount/track/extremes.h"
#include "libmcount/track/jumps.h"
#include "libmcount/track/local.h"
#include "libmcount/track/placing.h"
#include "libmcount/track/recovery.h"
#include "libmcount/track/stack.h"

static bool get_trampoline(const struct mcx_arrival *arrival, int hook)
{
    struct mcx_arc *arc = arrival->arc;
    if (!arc->trampoline) {
        const mcx_short_trampoline trampoline =
            mcx_site_may_redirect(arrival->site, arrival->registers, hook)
                ? mcx_trampoline_for(mcx_arc_from(arc), arrival->site->function)
                : 0;
        arc->trampoline = trampoline ? trampoline : MCX_NO_TRAMPOLINE;
    }
    return arc->trampoline != MCX_NO_TRAMPOLINE;
}

// The top frame's function, if the trampoline is one of its own and no jump has cast doubt on the
// frame.
static struct mcx_function *top_owner(const struct mcx_thread *thread, uintptr_t trampoline)
{
    struct mcx_function *function = mcx_frame_function(thread->stack.top);
    return !thread->stack.jumped && function == mcx_trampoline_function(trampoline) ? function
                                                                                    : NULL;
}

static struct mcx_frame *frame_of_jumper(const struct mcx_thread *thread,
                                         const struct mcx_function *function, uintptr_t slot,
                                         uintptr_t trampoline)
{
    struct mcx_frame *frame = mcx_stack_frame_for(thread, slot, function->manner.gap);
    // Where the two functions' slots may differ, so may a gap that has yet to be learnt.
    const struct mcx_function *caller =
        frame || MCX_ARCH_CALL_PUSHES ? NULL : top_owner(thread, trampoline);
    return caller && !(caller->unwindable && function->unwindable) ? thread->stack.top : frame;
}

// A timed call that has left by a jump lasts until this one returns, so that must be seen. But an
// interpreter's chain of jumps has no end, and one spot check is no reason to time all of it.
static enum mcx_choice choose(struct mcx_thread *thread, const struct mcx_arc *arc,
                              struct mcx_stats *stats, const struct mcx_path *jumper)
{
    const enum mcx_choice choice =
        mcx_budget_choose(thread, stats, mcx_counter_calls(arc->counter));
    if (!jumper || choice == MCX_TIME)
        return choice;
    return mcx_is_timed(jumper->stats->function) || mcx_extremes_can_follow_jumps(thread)
               ? MCX_SPOT_CHECK
               : MCX_COUNT;
}

static MCX_NOINLINE struct mcx_edge *
edge_of_jump(struct mcx_thread *thread, const struct mcx_arrival *arrival, struct mcx_path *jumper)
{
    struct mcx_edge *edge = mcx_arc_edge_for(
        &thread->records, arrival->arc,
        &(struct mcx_call){arrival->site, jumper, jumper, thread->stack.top->timed_path});
    if (edge)
        mcx_jump_note(&thread->records, arrival->arc, edge);
    return edge;
}

static struct mcx_edge *find_edge(struct mcx_thread *thread, const struct mcx_arrival *arrival,
                                  bool roughly)
{
    struct mcx_edge *edge = roughly ? arrival->arc->recent : NULL;
    if (roughly && !edge)
        edge = mcx_guess_edge(thread, arrival);
    if (edge)
        return edge;
    struct mcx_path *caller = mcx_known_caller(thread, arrival);
    if (!caller)
        caller = mcx_recover(thread, arrival->registers, MCX_FROM_ENTRY, (uintptr_t)arrival->slot);
    edge = mcx_edge_from(thread, arrival, caller);
    if (edge)
        mcx_arc_attribute(arrival->arc, edge);
    return edge;
}

static MCX_NOINLINE void record(struct mcx_thread *thread, const struct mcx_arrival *arrival,
                                struct mcx_edge *edge, enum mcx_choice choice)
{
    struct mcx_arc *arc = arrival->arc;
    const bool timed = choice != MCX_COUNT &&
                       mcx_stack_push(thread, (uintptr_t)arrival->slot, edge->path, true, NULL, 0);
    if (timed) {
        mcx_arch_add(&edge->timed, 1);
        mcx_arch_set_return_address(arrival->site->function->manner, arrival->slot,
                                    mcx_trampoline_origin() + arc->trampoline);
    }
    // The fast path would replace the wrong word of an unusual frame.
    const bool counting = !timed || choice != MCX_TIME;
    arc->quick = !counting && arrival->site->usual;
    const uint64_t calls = mcx_counter_calls(arc->counter) + !timed;
    if (counting)
        mcx_edge_note_counting(edge);
    mcx_counter_allow(arc->counter, !timed,
                      counting ? mcx_budget_calls_to_count(thread, edge->path->stats, calls) : 0);
    mcx_light_review(edge->path->stats, arrival->site, arrival->registers->pc, calls);
}

// Returns false if memory ran out.
static bool enter_by(struct mcx_thread *thread, const struct mcx_arrival *arrival, int hook,
                     struct mcx_path *jumper)
{
    struct mcx_arc *arc = arrival->arc;
    if (mcx_is_superseded(arrival->site->function)) {
        mcx_counter_allow(arc->counter, 0, MCX_MOST_CALLS_LEFT);
        return true;
    }
    struct mcx_stats *stats = arc->recent
                                  ? arc->recent->path->stats
                                  : mcx_stats_for(&thread->records, arrival->site->function);
    if (!stats)
        return false;
    const enum mcx_choice choice = choose(thread, arc, stats, jumper);
    const bool timed = choice != MCX_COUNT && get_trampoline(arrival, hook);
    struct mcx_edge *edge =
        jumper ? edge_of_jump(thread, arrival, jumper)
               : find_edge(thread, arrival, !timed && !mcx_budget_is_ample(thread));
    if (edge)
        record(thread, arrival, edge, timed ? choice : MCX_COUNT);
    return edge;
}

static void enter(struct mcx_thread *thread, const struct mcx_site *site,
                  const struct mcx_registers *registers, int hook)
{
    uintptr_t *slot = (uintptr_t *)mcx_slot(site->rule, registers->sp, registers->fp);
    uintptr_t from = mcx_arch_plain_address(*slot);

    // On a tail call the caller's trampoline is still in place. Trampolines are never chained.
    struct mcx_frame *jumper = NULL;
    if (mcx_is_trampoline(from)) {
        if (mcx_arch_set_return_address(site->function->manner, slot, mcx_trampoline_target(from)))
            jumper = frame_of_jumper(thread, site->function, (uintptr_t)slot, from);
        from = mcx_trampoline_target(from);
    }
    struct mcx_path *jumper_path = jumper ? jumper->path : NULL;
    if (jumper)
        mcx_stack_leave_by_jump(thread, jumper);
    const struct mcx_arrival arrival = {site, registers, slot,
                                        mcx_arc_for(&thread->records, site, registers->pc, from)};
    if (!arrival.arc || !enter_by(thread, &arrival, hook, jumper_path))
        mcx_lose(MCX_LOSS_CALLS);
    if (jumper)
        mcx_stack_join(thread, jumper->depth);
}

void mcx_pg_enter(struct mcx_registers *registers, int hook)
{
    mcx_arch_fix_hook_registers(registers, hook);
    struct mcx_thread *thread = mcx_thread_self();
    if (!thread) {
        mcx_early_count_pg(registers, hook);
        return;
    }
    mcx_stack_charge(thread);
    const struct mcx_site *site = mcx_site_for(registers, hook, 0);
    if (site)
        enter(thread, site, registers, hook);
    else
        mcx_lose(MCX_LOSS_CALLS);
    mcx_local_refresh(thread, site ? site->module->locator : NULL);
    mcx_stack_finish_hook(thread);
}

static bool learn_return_gap(struct mcx_thread *thread, uintptr_t trampoline, uintptr_t slot)
{
    struct mcx_function *function = top_owner(thread, trampoline);
    return function && mcx_function_learn_gap(function, slot - thread->stack.top->slot) &&
           mcx_stack_leave_slot(thread, slot, 0);
}

void mcx_pg_exit(struct mcx_registers *registers, uintptr_t slot)
{
    struct mcx_thread *thread = mcx_thread_self();
    if (!thread)
        return;
    mcx_stack_charge(thread);
    if (!mcx_stack_leave_slot(thread, slot, 0) && !learn_return_gap(thread, registers->pc, slot)) {
        struct mcx_function *function = mcx_trampoline_function(registers->pc);
        registers->pc = mcx_trampoline_target(registers->pc);
        // The caller's unwind table knows nothing of arguments that the function has popped.
        if (MCX_ARCH_CALL_PUSHES)
            registers->sp -= function->manner.gap;
        mcx_recover_untracked(thread, registers, MCX_FROM_RETURN, function);
    }
    mcx_stack_finish_hook(thread);
}
