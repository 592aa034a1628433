// Every call gets a frame, timed or not: an inlined function shows nowhere else.
#include "libmcount/hooks/instrument.h"

#include "libmcount/base/losses.h"
#include "libmcount/clock.h"
#include "libmcount/hooks/early.h"
#include "libmcount/hooks/guess.h"
#include "libmcount/hooks/paths.h"
#include "libmcount/hooks/review.h"
#include "libmcount/hooks/sites.h"
#include "libmcount/hooks/stack.h"
#include "libmcount/hooks/stubs.h"
#include "libmcount/process.h"

// Samples tell the hooks' cost from the program's by these sections.
#define COUNTING __attribute__((section("mcountx_counted"), aligned(64)))
#define TIMING __attribute__((section("mcountx_timed"), noinline))
#define INLINE static inline __attribute__((always_inline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// Whether `site` is inlined into the call that `frame` stands for, rather than a later call whose
// frame is in the same place.
static bool is_inlined_into(const struct mcx_frame *frame, const struct mcx_site *site,
                            uintptr_t slot, uintptr_t from)
{
    if (frame->slot != slot || !frame->path->callee->instrumented)
        return false;
    // An adopted frame has no link.
    uintptr_t host = frame->link ? frame->link->site->code_start : frame->path->callee->start;
    bool own_code = site->code_start == site->callee->start;
    if (frame->link ? frame->from != from || (own_code && site->code_start != host) : own_code)
        return false;
    for (; frame && frame->slot == slot; frame = mcx_stack_below(frame))
        if (frame->link && frame->link->site == site)
            return false;
    return true;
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

static struct mcx_path *locate(struct mcx_state *thread, const struct mcx_site *site,
                               const struct mcx_registers *registers, uintptr_t slot,
                               uintptr_t from)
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
    struct mcx_frame *host = thread->top;
    while (host->slot < slot && mcx_stack_below(host))
        host = host->caller;
    bool inlined = is_inlined_into(host, site, slot, from);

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

TIMING static void enter_slowly(uintptr_t function, uintptr_t from, uintptr_t pc, uintptr_t sp,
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

TIMING static void exit_slowly(uintptr_t function, uintptr_t from, uintptr_t pc, uintptr_t sp,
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

// Charges a short gap to `account`, and gives the thread's own time. False if the gap is long.
INLINE bool charge_quickly(struct mcx_state *thread, struct mcx_path *account, uint64_t *own_time)
{
    if (UNLIKELY(!thread->fast_limit))
        return false;
    uint64_t now = mcx_arch_counter();
    uint64_t gap = now - thread->last;
    if (UNLIKELY(gap >= thread->fast_limit))
        return false;
    mcx_arch_add(&thread->last, gap);
    mcx_arch_add(&account->ticks.value, gap);
    *own_time = now - thread->excluded;
    return true;
}

INLINE void push(struct mcx_state *thread, struct mcx_frame *frame, struct mcx_frame *top,
                 const struct mcx_link *link, uintptr_t slot, uintptr_t from,
                 struct mcx_path *account, uint64_t start)
{
    mcx_stack_take(thread, frame, top, slot, link->path);
    frame->start = start;
    frame->account = account;
    frame->link = link;
    frame->from = from;
    mcx_stack_show(thread, frame);
}

TIMING static bool enter_timed(struct mcx_state *thread, struct mcx_link *link, uintptr_t slot,
                               uintptr_t from)
{
    struct mcx_frame *top = thread->top;
    struct mcx_frame *frame = thread->free;
    uint64_t now;
    link->credit = 0;
    if (UNLIKELY(!frame->next || link->callee->fuel <= 0 ||
                 !charge_quickly(thread, top->account, &now)))
        return false;
    link->callee->fuel--;
    mcx_arch_add(&link->timed.value, 1);
    push(thread, frame, top, link, slot, from, link->path, now);
    return true;
}

TIMING static bool exit_timed(struct mcx_state *thread, struct mcx_frame *frame)
{
    struct mcx_path *path = frame->path;
    uint64_t now;
    if (UNLIKELY(!charge_quickly(thread, path, &now)))
        return false;
    if (UNLIKELY((int64_t)(now - frame->start) > (int64_t)path->slowest))
        path->slowest = now - frame->start;
    mcx_stack_drop(thread, frame);
    return true;
}

INLINE bool enter_quickly(uintptr_t from, struct mcx_registers caller)
{
    const struct mcx_table *table = UNLIKELY(!mcx_gate.table_offset) ? NULL : mcx_current_table;
    if (UNLIKELY(!table || !table->thread))
        return false;
    struct mcx_state *thread = table->thread;
    struct mcx_frame *top = thread->top;
    struct mcx_link *link = mcx_table_find(table, mcx_key(caller.pc, (uintptr_t)top->path));
    if (UNLIKELY(!link))
        return false;
    uintptr_t slot = mcx_slot(link->rule, caller.sp, caller.fp);
    if (UNLIKELY(top->slot - !link->inlined < slot))
        return false;
    if (UNLIKELY(--link->credit < 0))
        return enter_timed(thread, link, slot, from);

    struct mcx_frame *frame = thread->free;
    if (UNLIKELY(!frame->next || thread->jumped))
        return false;
    mcx_arch_add(&link->counted.value, 1);
    push(thread, frame, top, link, slot, from, top->account, MCX_NOT_TIMED);
    return true;
}

INLINE bool exit_quickly(uintptr_t function)
{
    struct mcx_state *thread = UNLIKELY(!mcx_gate.table_offset) ? NULL : mcx_current_table->thread;
    if (UNLIKELY(!thread))
        return false;
    struct mcx_frame *frame = thread->top;
    if (UNLIKELY(frame->path->callee->instrumented != function))
        return false;
    if (UNLIKELY(frame->start != MCX_NOT_TIMED))
        return exit_timed(thread, frame);
    if (UNLIKELY(thread->jumped))
        return false;
    mcx_stack_drop(thread, frame);
    return true;
}

COUNTING void mcountx_hook_enter(void *function, void *call_site)
{
    const struct mcx_registers caller = MCX_CALLER_REGISTERS();
    if (UNLIKELY(!enter_quickly((uintptr_t)call_site, caller)))
        enter_slowly((uintptr_t)function, (uintptr_t)call_site, caller.pc, caller.sp, caller.fp);
}

#if !MCX_ARCH_HAS_PG
COUNTING void mcountx_hook_enter_from(void *function, void *call_site, uintptr_t pc, uintptr_t sp)
{
    if (UNLIKELY(!enter_quickly((uintptr_t)call_site, (struct mcx_registers){pc, sp, 0, 0})))
        enter_slowly((uintptr_t)function, (uintptr_t)call_site, pc, sp, 0);
}
#endif

COUNTING void mcountx_hook_exit(void *function, void *call_site)
{
    if (UNLIKELY(!exit_quickly((uintptr_t)function))) {
        const struct mcx_registers caller = MCX_CALLER_REGISTERS();
        exit_slowly((uintptr_t)function, (uintptr_t)call_site, caller.pc, caller.sp, caller.fp);
    }
}

// For programs that have no anchor.
MCX_EXPORT_WEAK void enter_alias(void *, void *) __asm__("__cyg_profile_func_enter")
    __attribute__((alias("mcountx_hook_enter")));
MCX_EXPORT_WEAK void exit_alias(void *, void *) __asm__("__cyg_profile_func_exit")
    __attribute__((alias("mcountx_hook_exit")));
