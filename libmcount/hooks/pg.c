// The slow paths of the -pg hooks.
#include "libmcount/hooks/pg.h"

#include <unwind.h>

#include "libmcount/base/losses.h"
#include "libmcount/clock.h"
#include "libmcount/hooks/cells.h"
#include "libmcount/hooks/early.h"
#include "libmcount/hooks/paths.h"
#include "libmcount/hooks/review.h"
#include "libmcount/hooks/sites.h"
#include "libmcount/hooks/stack.h"
#include "libmcount/hooks/stubs.h"
#include "libmcount/options.h"
#include "libmcount/sampling/sampler.h"

struct mcx_path *mcx_pg_end_call(struct mcx_state *thread, uintptr_t slot, uintptr_t gap)
{
    struct mcx_frame *frame = thread->top;
    while (frame && frame->slot != slot &&
           frame->slot + frame->path->callee->return_gap != slot + gap)
        frame = mcx_stack_below(frame);
    if (!frame)
        return NULL;
    struct mcx_path *path = frame->path;
    mcx_stack_leave(thread, frame);
    return path;
}

static struct mcx_edge *edge_for(struct mcx_state *thread, struct mcx_site *site, uintptr_t pc,
                                 uintptr_t from)
{
    static const struct mcx_link no_link;
    uint64_t key = mcx_key(pc, from);
    struct mcx_edge *edge = mcx_table_find(thread->table, key);
    if (edge)
        return edge;
    edge = MCX_NEW_RECORD(thread, mcx_edge);
    if (!edge)
        return NULL;
    edge->thread = thread;
    edge->recent = &no_link;
    edge->site = site;
    edge->from = from;
    MCX_PUSH(thread->edges, edge);
    mcx_table_add(thread, &edge->node, key);
    return edge;
}

// The fast path would replace the wrong word of an unusual frame, or replace it with no stub, so
// it must not find those links.
static uint64_t link_key(const struct mcx_edge *edge, const struct mcx_path *base)
{
    bool hidden = !edge->site->usual || !edge->stub;
    return mcx_key((uintptr_t)edge + hidden, (uintptr_t)base);
}

static struct mcx_link *link_for(struct mcx_state *thread, struct mcx_edge *edge,
                                 const struct mcx_path *base, struct mcx_path *parent)
{
    struct mcx_link *link = mcx_table_find(thread->table, link_key(edge, base));
    if (link)
        return link;
    link = mcx_link_new(thread, parent, edge->site->callee);
    if (!link)
        return NULL;
    link->base = base;
    link->stub = edge->stub;
    link->edge = edge;
    link->site = edge->site;
    mcx_link_publish(thread, link, link_key(edge, base));
    return link;
}

static bool calls_directly(const struct mcx_callee *caller, const struct mcx_edge *edge)
{
    if (edge->from <= caller->start || edge->from > caller->end)
        return false;
    uintptr_t target = mcx_arch_call_target(edge->from, caller->start);
    return !target || target == edge->site->callee->start;
}

static struct mcx_link *follow(struct mcx_state *thread, struct mcx_edge *edge,
                               const struct mcx_registers *registers, uintptr_t slot)
{
    struct mcx_path *parent = thread->top->path;
    bool plausible = !thread->jumped && thread->top->slot > slot;
    if (!plausible || (!mcx_table_find(thread->table, link_key(edge, parent)) &&
                       !calls_directly(parent->callee, edge))) {
        parent = mcx_stack_locate(thread, registers, MCX_FROM_ENTRY, slot);
        mcx_stack_land(thread, thread->top->account);
    }
    return link_for(thread, edge, thread->top->path, parent);
}

static bool get_stub(struct mcx_state *thread, struct mcx_edge *edge)
{
    if (!edge->stub && !edge->stubless) {
        edge->stub = mcx_stub_for(edge->from, edge->site->callee->start);
        edge->stubless = !edge->stub;
    }
    // Samples can still give the function its time.
    if (edge->stubless && !mcx_options.exact)
        mcx_sampler_require(thread);
    return edge->stub;
}

// The calls that the fast path has counted since the last visit are taken to be like this one.
static void count(struct mcx_state *thread, struct mcx_edge *edge, struct mcx_link *link,
                  bool tail_call)
{
    mcx_arch_add(&edge->counted.value, 1);
    if (!link)
        return;
    uint64_t calls = tail_call ? 1 : mcx_excess(mcx_edge_counted(edge), edge->attributed);
    edge->attributed += calls;
    mcx_arch_add(&link->counted.value, calls);
    link->account = thread->top->account;
    if (!tail_call || !edge->link)
        edge->link = link;
}

static void give_credit(struct mcx_state *thread, struct mcx_edge *edge)
{
    enum { CALLS_FOR_A_CELL = 4000 };
    uint64_t calls = mcx_edge_counted(edge);
    bool in_cell = calls >= CALLS_FOR_A_CELL && !mcx_options.exact && mcx_cell_open(thread, edge);
    edge->credit = in_cell ? 0 : (int32_t)mcx_min(calls / 4, MCX_MOST_CREDIT);
}

// The top frame's function, if the stub is one of its own and no jump has cast doubt on the frame.
static struct mcx_callee *top_owner(const struct mcx_state *thread, uintptr_t stub)
{
    struct mcx_callee *callee = thread->top->path->callee;
    return !thread->jumped && callee->start == mcx_stub_function(stub) ? callee : NULL;
}

static struct mcx_path *end_tail_caller(struct mcx_state *thread, const struct mcx_callee *callee,
                                        uintptr_t slot, uintptr_t stub)
{
    struct mcx_path *path = mcx_pg_end_call(thread, slot, callee->return_gap);
    // Where the two functions' slots may differ, so may a gap that has yet to be learnt.
    const struct mcx_callee *caller = path || MCX_ARCH_CALL_PUSHES ? NULL : top_owner(thread, stub);
    if (caller && !(caller->unwindable && callee->unwindable))
        path = mcx_pg_end_call(thread, thread->top->slot, caller->return_gap);
    return path;
}

static void enter(struct mcx_state *thread, struct mcx_site *site,
                  const struct mcx_registers *registers)
{
    uintptr_t *slot = (uintptr_t *)mcx_slot(site->rule, registers->sp, registers->fp);

    // On a tail call the caller's stub is still in place. Stubs are never chained.
    struct mcx_path *tail_caller = NULL;
    uintptr_t from = mcx_arch_plain_address(*slot);
    if (mcx_is_stub(from)) {
        if (mcx_arch_set_return_address(site->callee, slot, mcx_stub_target(from)))
            tail_caller = end_tail_caller(thread, site->callee, (uintptr_t)slot, from);
        from = mcx_stub_target(from);
    }
    struct mcx_edge *edge = edge_for(thread, site, registers->pc, from);
    if (!edge) {
        mcx_lose(MCX_LOSS_CALLS);
        return;
    }
    if (site->callee->superseded) {
        edge->credit = INT32_MAX;
        return;
    }

    bool timed = mcx_review_call(thread, site->callee) && get_stub(thread, edge);
    struct mcx_link *link = tail_caller ? link_for(thread, edge, tail_caller, tail_caller)
                                        : follow(thread, edge, registers, (uintptr_t)slot);
    if (timed && link && mcx_stack_push(thread, (uintptr_t)slot, link->path, true, NULL, 0)) {
        mcx_arch_add(&link->timed.value, 1);
        mcx_arch_set_return_address(site->callee, slot, edge->stub);
        return;
    }
    count(thread, edge, link, tail_caller);
    if (!tail_caller)
        give_credit(thread, edge);
}

void mcx_pg_enter(struct mcx_registers *registers, int hook)
{
    mcx_arch_fix_hook_registers(registers, hook);
    struct mcx_state *thread = mcx_thread_self();
    if (!thread) {
        mcx_early_count(registers->pc, mcx_arch_guess_return_address(registers, hook), 0);
        return;
    }
    mcx_clock_charge(thread);
    struct mcx_site *site = mcx_site_for(thread, registers, hook, 0);
    if (site)
        enter(thread, site, registers);
    else
        mcx_lose(MCX_LOSS_CALLS);
    mcx_clock_discount(thread);
}

// Some functions show their `return_gap` only by returning.
static bool learn_return_gap(struct mcx_state *thread, uintptr_t stub, uintptr_t slot)
{
    struct mcx_callee *callee = top_owner(thread, stub);
    uintptr_t gap = slot - thread->top->slot;
    if (!callee || !mcx_arch_may_have_return_gap(callee, gap))
        return false;
    callee->return_gap = (uint32_t)gap;
    return mcx_pg_end_call(thread, slot, 0);
}

void mcx_pg_exit(struct mcx_registers *registers, uintptr_t slot)
{
    struct mcx_state *thread = mcx_thread_self();
    if (!thread)
        return;
    mcx_clock_charge(thread);
    if (!mcx_pg_end_call(thread, slot, 0) && !learn_return_gap(thread, registers->pc, slot)) {
        struct mcx_callee *callee = mcx_callee_for(thread, mcx_stub_function(registers->pc), false);
        registers->pc = mcx_stub_target(registers->pc);
        // The caller's unwind table knows nothing of arguments that the function has popped.
        if (MCX_ARCH_CALL_PUSHES && callee)
            registers->sp -= callee->return_gap;
        mcx_stack_leave_stranger(thread, registers, MCX_FROM_RETURN, callee);
    }
    mcx_clock_discount(thread);
}

// An exception or a cancellation is passing through a timed call.
int mcx_stub_personality(int version, int actions)
{
    (void)version;
    struct mcx_state *thread = mcx_thread_peek();
    if (thread && actions & _UA_CLEANUP_PHASE) {
        mcx_clock_charge(thread);
        mcx_stack_jump(thread);
    }
    return _URC_CONTINUE_UNWIND;
}
