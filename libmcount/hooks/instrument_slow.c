#include "libmcount/hooks/instrument_slow.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/options.h"
#include "libmcount/hooks/early.h"
#include "libmcount/hooks/instrument.h"
#include "libmcount/hooks/light.h"
#include "libmcount/records/calls.h"
#include "libmcount/records/paths.h"
#include "libmcount/track/budget.h"
#include "libmcount/track/guess.h"
#include "libmcount/track/local.h"
#include "libmcount/track/recovery.h"
#include "libmcount/track/stack.h"

// The frame of the call that `site` is inlined into. NULL if it starts a call of its own, whose
// frame may be in the same place as a dead one.
static struct mcx_frame *find_host(const struct mcx_thread *thread, const struct mcx_site *site,
                                   uintptr_t slot, uintptr_t from)
{
    struct mcx_frame *host = thread->stack.top;
    while (host->slot < slot && mcx_stack_below(host))
        host = host->caller;
    // If the site has a frame there already, that call is over.
    for (struct mcx_frame *frame = host; frame && frame->slot == slot;
         frame = mcx_stack_below(frame))
        if (frame->site == site)
            host = frame->caller;
    if (host->slot != slot || !host->path->stats->instrumented)
        return NULL;

    bool own_code = site->code_start == site->function->code.start;
    if (!host->site) // adopted
        return own_code ? NULL : host;
    bool same_code = site->code_start == host->site->code_start;
    return host->from == from && (same_code || !own_code) ? host : NULL;
}

static struct mcx_edge *find_edge(const struct mcx_thread *thread, uintptr_t pc)
{
    return mcx_instrumented_edge(thread->records.instrumented_edges, pc, thread->stack.top->path);
}

// A walk from an inlined function's hook must not leave out the frame that it is in.
static bool is_in_host(const struct mcx_function *function, uintptr_t pc)
{
    const struct mcx_function *host = mcx_function_around(pc - 1);
    return host && host->instrumented && host != function;
}

// Inline, as the walk is what takes most of a hook's stack.
MCX_INLINE struct mcx_path *locate(struct mcx_thread *thread, const struct mcx_site *site,
                                   const struct mcx_registers *registers, uintptr_t slot,
                                   uintptr_t from)
{
    bool inlined =
        site->code_start != site->function->code.start && is_in_host(site->function, registers->pc);
    if (MCX_ARCH_HAS_PG)
        return mcx_recover(thread, registers, inlined ? MCX_FROM_RETURN : MCX_FROM_ENTRY, slot);
    // An inlined function is told the return address of the function around it.
    mcx_guess_caller(thread, inlined ? registers->pc : from, slot);
    return thread->stack.top->path;
}

static MCX_NOINLINE struct mcx_edge *add_edge(struct mcx_thread *thread,
                                              const struct mcx_site *site, uintptr_t pc,
                                              struct mcx_path *caller)
{
    const struct mcx_function *superseded = mcx_supersede_pg(site->code_start);
    struct mcx_stats *stats = superseded ? mcx_stats_of(&thread->records, superseded) : NULL;
    // Its next call then comes to a slow path, and is ignored.
    if (stats)
        stats->calls_to_review = 0;
    if (MCX_HAS_HINTS)
        mcx_hints_provide(&thread->records);
    const struct mcx_frame *top = thread->stack.top;
    return mcx_instrumented_edge_new(&thread->records, pc,
                                     &(struct mcx_call){site, top->path, caller, top->timed_path});
}

static struct mcx_edge *follow(struct mcx_thread *thread, const struct mcx_site *site,
                               const struct mcx_registers *registers, uintptr_t slot,
                               uintptr_t from)
{
    const struct mcx_stack *stack = &thread->stack;
    mcx_stack_drop_unhooked(thread);
    if (stack->by_longjmp) {
        locate(thread, site, registers, slot, from);
        mcx_stack_land_on_top(thread);
    }
    const struct mcx_frame *host = find_host(thread, site, slot, from);
    struct mcx_path *caller = stack->top->path;
    if (host) {
        mcx_stack_unwind_to(thread, host);
        caller = host->path;
    } else if (stack->jumped || stack->top->slot <= slot || !find_edge(thread, registers->pc)) {
        caller = locate(thread, site, registers, slot, from);
    }
    mcx_stack_land(thread, stack->top->timed_path);

    struct mcx_edge *edge = find_edge(thread, registers->pc);
    if (!edge)
        edge = add_edge(thread, site, registers->pc, caller);
    if (edge && host)
        edge->own_frame = false;
    return edge;
}

static void enter(struct mcx_thread *thread, const struct mcx_registers *registers,
                  uintptr_t function, uintptr_t from)
{
    const struct mcx_site *site = mcx_site_for(registers, MCX_HOOK_INSTRUMENT, function);
    if (site && mcx_light_drop_hook(site->function, registers->pc, true))
        return;
    uintptr_t slot = site ? mcx_slot(site->rule, registers->sp, registers->fp) : 0;
    struct mcx_edge *edge = site ? follow(thread, site, registers, slot, from) : NULL;
    if (!edge) {
        mcx_lose(MCX_LOSS_CALLS);
        return;
    }
    struct mcx_stats *stats = edge->path->stats;
    const enum mcx_choice choice = mcx_budget_choose(thread, stats, edge->counted);
    const bool timed = choice != MCX_COUNT && !mcx_is_never_timed(site->function);
    edge->timed_path = thread->stack.top->timed_path;
    mcx_arch_add(timed ? &edge->timed : &edge->counted, 1);
    edge->calls_to_count = 0;
    if (choice != MCX_TIME) {
        mcx_edge_note_counting(edge);
        edge->calls_to_count = (int16_t)mcx_budget_calls_to_count(thread, stats, edge->counted);
    }
    mcx_stack_push(thread, slot, edge->path, timed, site, from);
    mcx_light_review(stats, site, registers->pc, edge->counted);
}

MCX_TIMING void mcx_instrument_enter(uintptr_t function, uintptr_t from, uintptr_t pc, uintptr_t sp,
                                     uintptr_t fp)
{
    struct mcx_thread *thread = mcx_thread_self();
    if (!thread) {
        mcx_early_count(pc, from, function);
        return;
    }
    mcx_stack_charge(thread);
    enter(thread, &(struct mcx_registers){pc, sp, fp, 0}, function, from);
    mcx_stack_finish_hook(thread);
}

// Recursion may have left dead frames of the same function, which lie below the stack pointer.
// Those under an adopted call are another fiber's.
static struct mcx_frame *frame_of(const struct mcx_thread *thread, uintptr_t function, uintptr_t sp)
{
    struct mcx_frame *frame = thread->stack.top;
    for (; frame && frame->slot != MCX_UNKNOWN_CALLER; frame = mcx_stack_below(frame))
        if (frame->path->stats->instrumented == function &&
            !(thread->stack.jumped &&
              frame->slot + MCX_WORD + mcx_frame_function(frame)->manner.gap < sp))
            return frame;
    return NULL;
}

// After a jump, a frame of the same function may be another fiber's, so the real stack decides.
static void leave_by_walk(struct mcx_thread *thread, struct mcx_function *function,
                          const struct mcx_registers *registers, bool frame_is_gone)
{
    bool inlined = !frame_is_gone && is_in_host(function, registers->pc);
    enum mcx_unwind_start start = frame_is_gone || inlined ? MCX_FROM_RETURN : MCX_FROM_ENTRY;
    mcx_recover_untracked(thread, registers, start, function);

    // An inlined call's frame has the slot of the function around it, and so has been taken for
    // live.
    struct mcx_frame *frame = thread->stack.top;
    const uintptr_t slot = frame->slot;
    for (; inlined && frame && frame->slot == slot; frame = mcx_stack_below(frame)) {
        if (mcx_frame_function(frame) == function) {
            mcx_stack_leave(thread, frame);
            return;
        }
    }
}

MCX_TIMING void mcx_instrument_exit(uintptr_t function, uintptr_t from, uintptr_t pc, uintptr_t sp,
                                    uintptr_t fp)
{
    struct mcx_thread *thread = mcx_thread_self();
    if (!thread)
        return;
    mcx_stack_charge(thread);
    struct mcx_frame *frame = frame_of(thread, function, sp);
    const struct mcx_registers registers = {mcx_real_return(pc), sp, fp, 0};
    // A function may jump to its hook, which then has the same return address.
    if (mcx_options->light &&
        mcx_light_drop_hook(mcx_function_for(function, true), registers.pc, pc != from))
        mcx_stack_drop_unhooked(thread);
    else if (frame &&
             !(MCX_ARCH_HAS_PG && thread->stack.jumped && mcx_frame_function(frame)->unwindable))
        mcx_stack_leave(thread, frame);
    else
        leave_by_walk(thread, mcx_function_for(function, true), &registers, pc == from);
    mcx_stack_finish_hook(thread);
}
