#include "libmcount/hooks/instrument_slow.h"

#include "libmcount/base/losses.h"
#include "libmcount/clock.h"
#include "libmcount/hooks/early.h"
#include "libmcount/hooks/guess.h"
#include "libmcount/hooks/paths.h"
#include "libmcount/hooks/review.h"
#include "libmcount/hooks/sites.h"
#include "libmcount/hooks/stack.h"
#include "libmcount/hooks/stubs.h"

// The frame of the call that `site` is inlined into. NULL if it starts a call of its own, whose
// frame may be in the same place as a dead one.
static struct mcx_frame *find_host(const struct mcx_state *thread, const struct mcx_site *site,
                                   uintptr_t slot, uintptr_t from)
{
    struct mcx_frame *host = thread->top;
    while (host->slot < slot && mcx_stack_below(host))
        host = host->caller;
    // If the site has a frame there already, that call is over.
    for (struct mcx_frame *frame = host; frame && frame->slot == slot;
         frame = mcx_stack_below(frame))
        if (frame->link && frame->link->site == site)
            host = frame->caller;
    if (host->slot != slot || !host->path->callee->instrumented)
        return NULL;

    bool own_code = site->code_start == site->callee->start;
    if (!host->link) // adopted
        return own_code ? NULL : host;
    bool same_code = site->code_start == host->link->site->code_start;
    return host->from == from && (same_code || !own_code) ? host : NULL;
}

static struct mcx_link *find_link(const struct mcx_state *thread, uintptr_t pc)
{
    return mcx_table_find(thread->table, mcx_key(pc, (uintptr_t)thread->top->path));
}

// A walk from an inlined function's hook must not leave out the frame that it is in.
static bool is_in_host(struct mcx_state *thread, const struct mcx_callee *callee, uintptr_t pc)
{
    const struct mcx_callee *host = mcx_host_at(thread, pc - 1);
    return host && host->instrumented && host != callee;
}

// Inline, as the walk is what takes most of a hook's stack.
static inline __attribute__((always_inline)) struct mcx_path *
locate(struct mcx_state *thread, const struct mcx_site *site, const struct mcx_registers *registers,
       uintptr_t slot, uintptr_t from)
{
    bool inlined =
        site->code_start != site->callee->start && is_in_host(thread, site->callee, registers->pc);
    if (MCX_ARCH_HAS_PG)
        return mcx_stack_locate(thread, registers, inlined ? MCX_FROM_RETURN : MCX_FROM_ENTRY,
                                slot);
    // An inlined function is told its host's return address.
    mcx_guess_caller(thread, inlined ? registers->pc : from, slot);
    return thread->top->path;
}

static struct mcx_link *follow(struct mcx_state *thread, struct mcx_site *site,
                               const struct mcx_registers *registers, uintptr_t slot,
                               uintptr_t from)
{
    if (thread->by_longjmp) {
        locate(thread, site, registers, slot, from);
        mcx_stack_land_on_top(thread);
    }
    const struct mcx_frame *host = find_host(thread, site, slot, from);
    bool inlined = host;

    struct mcx_path *parent = thread->top->path;
    if (inlined) {
        mcx_stack_unwind_to(thread, host);
        parent = host->path;
    } else if (thread->jumped || thread->top->slot <= slot || !find_link(thread, registers->pc)) {
        parent = locate(thread, site, registers, slot, from);
    }
    mcx_stack_land(thread, thread->top->account);

    struct mcx_link *link = find_link(thread, registers->pc);
    if (link) {
        link->inlined |= inlined;
        return link;
    }
    link = mcx_link_new(thread, parent, site->callee);
    if (!link)
        return NULL;
    link->site = site;
    link->rule = site->rule;
    link->inlined = inlined;
    mcx_link_publish(thread, link, mcx_key(registers->pc, (uintptr_t)thread->top->path));
    return link;
}

static void enter(struct mcx_state *thread, const struct mcx_registers *registers,
                  uintptr_t function, uintptr_t from)
{
    struct mcx_site *site = mcx_site_for(thread, registers, MCX_HOOK_INSTRUMENT, function);
    uintptr_t slot = site ? mcx_slot(site->rule, registers->sp, registers->fp) : 0;
    struct mcx_link *link = site ? follow(thread, site, registers, slot, from) : NULL;
    if (!link) {
        mcx_lose(MCX_LOSS_CALLS);
        return;
    }
    bool timed = mcx_review_call(thread, site->callee);
    link->account = thread->top->account;
    link->credit = timed ? 0 : MCX_MOST_CREDIT;
    mcx_arch_add(timed ? &link->timed.value : &link->counted.value, 1);
    mcx_stack_push(thread, slot, link->path, timed, link, from);
}

MCX_TIMING void mcx_instrument_enter(uintptr_t function, uintptr_t from, uintptr_t pc, uintptr_t sp,
                                     uintptr_t fp)
{
    struct mcx_state *thread = mcx_thread_self();
    if (!thread) {
        mcx_early_count(pc, from, function);
        return;
    }
    mcx_clock_charge(thread);
    enter(thread, &(struct mcx_registers){pc, sp, fp, 0}, function, from);
    mcx_clock_discount(thread);
}

// Recursion may have left dead frames of the same function, which lie below the stack pointer.
// Those under an adopted call are another fiber's.
static struct mcx_frame *frame_of(const struct mcx_state *thread, uintptr_t function, uintptr_t sp)
{
    struct mcx_frame *frame = thread->top;
    for (; frame && frame->slot != MCX_UNKNOWN_CALLER; frame = mcx_stack_below(frame)) {
        const struct mcx_callee *callee = frame->path->callee;
        if (callee->instrumented == function &&
            !(thread->jumped && frame->slot + MCX_WORD + callee->return_gap < sp))
            return frame;
    }
    return NULL;
}

// After a jump, a frame of the same function may be another fiber's, so the real stack decides.
static void leave_by_walk(struct mcx_state *thread, struct mcx_callee *callee,
                          const struct mcx_registers *registers, bool frame_is_gone)
{
    bool inlined = !frame_is_gone && is_in_host(thread, callee, registers->pc);
    enum mcx_trace_start start = frame_is_gone || inlined ? MCX_FROM_RETURN : MCX_FROM_ENTRY;
    mcx_stack_leave_stranger(thread, registers, start, callee);

    // An inlined call's frame has its host's slot, and so has been taken for live.
    const uintptr_t slot = thread->top->slot;
    struct mcx_frame *frame = thread->top;
    for (; inlined && frame && frame->slot == slot; frame = mcx_stack_below(frame)) {
        if (frame->path->callee == callee) {
            mcx_stack_leave(thread, frame);
            return;
        }
    }
}

MCX_TIMING void mcx_instrument_exit(uintptr_t function, uintptr_t from, uintptr_t pc, uintptr_t sp,
                                    uintptr_t fp)
{
    struct mcx_state *thread = mcx_thread_self();
    if (!thread)
        return;
    mcx_clock_charge(thread);
    struct mcx_frame *frame = frame_of(thread, function, sp);
    const struct mcx_registers registers = {mcx_is_stub(pc) ? mcx_stub_target(pc) : pc, sp, fp, 0};
    if (frame && !(MCX_ARCH_HAS_PG && thread->jumped && frame->path->callee->unwindable))
        mcx_stack_leave(thread, frame);
    else // A function may jump to its hook, which then has the same return address.
        leave_by_walk(thread, mcx_callee_for(thread, function, true), &registers, pc == from);
    mcx_clock_discount(thread);
}
