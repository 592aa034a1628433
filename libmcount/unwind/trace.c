#include "libmcount/unwind/trace.h"

#include "libmcount/hooks/paths.h"
#include "libmcount/hooks/sites.h"
#include "libmcount/hooks/stack.h"
#include "libmcount/hooks/stubs.h"
#include "libmcount/modules.h"
#include "libmcount/unwind/cfi.h"

enum { MOST_STEPS = 200, MOST_DEAD_FRAMES = 1000, LONGEST_SCAN = 32 << 10, MOST_TRIES = 8 };

#define SECTION_BOUNDS(name)                                                                       \
    extern const char name##_start[] __asm__("__start_" #name);                                    \
    extern const char name##_stop[] __asm__("__stop_" #name)
#define IN_SECTION(name, pc) ((pc) >= (uintptr_t)name##_start && (pc) < (uintptr_t)name##_stop)

SECTION_BOUNDS(mcountx_counted);
SECTION_BOUNDS(mcountx_timed);

struct walk {
    struct mcx_state *thread;
    struct mcx_trace *trace;
    struct mcx_sighting *sighting;
    struct mcx_unwinder unwinder;
    uintptr_t inner_start; // of the frame before this one
    bool interrupted;      // this frame's pc is no return address
    bool past_signal;
};

static void add(struct mcx_trace *trace, struct mcx_callee *callee)
{
    bool recursion = trace->count > 0 && trace->callees[trace->count - 1] == callee;
    if (callee && !recursion && trace->count < trace->capacity)
        trace->callees[trace->count++] = callee;
}

static bool is_in_counting_hook(const struct mcx_image *module, uintptr_t pc)
{
    return IN_SECTION(mcountx_counted, pc) ||
           (module && pc >= module->anchor && pc < module->anchor_end);
}

static bool is_in_hook(const struct mcx_image *module, uintptr_t pc)
{
    return is_in_counting_hook(module, pc) || IN_SECTION(mcountx_timed, pc);
}

static bool sample_is_in_hook(struct walk *walk, const struct mcx_image *module, uintptr_t pc,
                              bool innermost)
{
    if (!is_in_hook(module, pc))
        return false;
    walk->sighting->where =
        innermost && is_in_counting_hook(module, pc) ? MCX_IN_COUNTING_HOOK : MCX_IN_TIMING_HOOK;
    return true;
}

static void note_place(struct mcx_sighting *sighting, struct mcx_place place, bool profiled)
{
    if (!sighting || sighting->place.module)
        return;
    if (profiled) {
        sighting->place = place;
        return;
    }
    if (!sighting->leaf.module)
        sighting->leaf = place;
    sighting->entry = place;
}

// If the call at this return address went elsewhere, that function has left by a tail call.
static void add_tail_caller(struct walk *walk, const struct mcx_fde *fde)
{
    uintptr_t target = mcx_arch_call_target(walk->unwinder.registers.pc, fde->start);
    if (!target || target == walk->inner_start)
        return;
    struct mcx_callee *callee = mcx_callee_in(walk->thread, target);
    if (callee && !callee->instrumented)
        add(walk->trace, callee);
}

// A sample leaves dead frames where they are, so it cannot afford to pass any number of them.
static struct mcx_frame *shadow_frame(const struct walk *walk, bool hooked)
{
    struct mcx_frame *frame = mcx_stack_find(walk->thread, walk->unwinder.slot,
                                             walk->sighting ? MOST_DEAD_FRAMES : SIZE_MAX);
    // An instrumented function's cold part looks like a function with no hooks.
    return frame && (hooked || (frame->path->callee->instrumented &&
                                frame->from == walk->unwinder.registers.pc))
               ? frame
               : NULL;
}

// Returns whether the frame that was just stepped over ends the walk.
static bool visit(struct walk *walk, struct mcx_callee *callee, uintptr_t start, bool redirected)
{
    struct mcx_trace *trace = walk->trace;
    bool hooked = redirected || (callee && callee->instrumented);
    if (hooked || (!callee && walk->thread->top->path->callee->instrumented)) {
        trace->frame = shadow_frame(walk, hooked);
        if (trace->frame) {
            if (callee && !callee->instrumented && callee != trace->frame->path->callee)
                add(trace, callee);
            return true;
        }
        if (callee && callee->start == start && !walk->sighting) {
            trace->stranger = callee;
            trace->stranger_slot = walk->unwinder.slot;
            return true;
        }
    }
    add(trace, callee);
    return trace->count == trace->capacity;
}

// The interrupted code may be half way through a hook, so the shadow stack knows best, unless a
// jump has left it behind. Returns whether the walk goes on.
static MCX_NOINLINE bool cross_signal_frame(struct walk *walk)
{
    enum { REGISTERS_WITHIN = 512 };
    walk->past_signal = walk->interrupted = true;
    if (!walk->thread->jumped)
        return false;
    const void *context = mcx_arch_signal_context(&walk->unwinder.registers);
    uintptr_t word;
    if (!mcx_cfi_load(&walk->unwinder, (uintptr_t)context, &word) ||
        !mcx_cfi_load(&walk->unwinder, (uintptr_t)context + REGISTERS_WITHIN, &word))
        return false;
    walk->unwinder.registers = mcx_arch_signal_registers(context);
    return true;
}

// Returns whether the walk goes on.
static bool step(struct walk *walk, enum mcx_trace_start start, bool innermost)
{
    struct mcx_registers *registers = &walk->unwinder.registers;
    bool interrupted = walk->interrupted;
    walk->interrupted = false;
    uintptr_t pc = interrupted ? registers->pc : registers->pc - 1;
    struct mcx_image *module = walk->sighting ? mcx_module_at_without_lock(pc) : mcx_module_at(pc);
    if (walk->past_signal ? is_in_hook(module, pc)
                          : walk->sighting && sample_is_in_hook(walk, module, pc, innermost))
        return false;

    struct mcx_fde fde;
    bool described = module && mcx_fde_find(&module->unwind, pc, &fde);
    if (described ? fde.signal_frame : mcx_arch_is_signal_return(registers->pc))
        return cross_signal_frame(walk);
    struct mcx_callee *callee = described ? mcx_callee_in(walk->thread, fde.start) : NULL;
    if (described && !callee && module->hooked)
        callee = mcx_callee_adopt(walk->thread, fde.start);
    note_place(walk->sighting, (struct mcx_place){module, pc}, callee);
    if (!described)
        return interrupted && mcx_cfi_step_frameless(&walk->unwinder);

    if (!innermost && !interrupted)
        add_tail_caller(walk, &fde);
    walk->inner_start = fde.start;
    bool stepped = mcx_cfi_step(&walk->unwinder, &fde, pc);
    bool redirected = stepped && mcx_is_stub(registers->pc);
    if (redirected)
        registers->pc = mcx_stub_target(registers->pc);
    if (innermost && start == MCX_FROM_ENTRY)
        return stepped;
    if (!stepped) {
        add(walk->trace, callee);
        return false;
    }
    return !visit(walk, callee, fde.start, redirected);
}

static void walk_on(struct walk *walk, enum mcx_trace_start start)
{
    walk->interrupted = start == MCX_FROM_SAMPLE;
    for (int steps = 0; steps < MOST_STEPS && step(walk, start, steps == 0); steps++)
        continue;
    if (walk->past_signal && !walk->trace->frame && !walk->trace->stranger)
        walk->trace->frame = walk->thread->top;
}

// The profiled function that `word` could be a return address into.
static struct mcx_callee *returns_into(const struct mcx_state *thread, uintptr_t word)
{
    const struct mcx_image *module = mcx_hooked_module_at(word - 1);
    struct mcx_fde fde;
    return module && mcx_fde_find(&module->unwind, word - 1, &fde)
               ? mcx_callee_in(thread, fde.start)
               : NULL;
}

// Assembly code, libc's included, often has wrong unwind tables or none. Stale return addresses
// litter the stack, so one is believed only if a walk from it leads to a live frame.
static MCX_NOINLINE void rescue(struct walk *walk, uintptr_t sp)
{
    const struct mcx_sighting failed = *walk->sighting;
    const uintptr_t end = (uintptr_t)mcx_min(walk->thread->top->slot, sp + LONGEST_SCAN);
    uintptr_t word;
    int tries = 0;
    for (; sp < end && tries < MOST_TRIES && mcx_cfi_load(&walk->unwinder, sp, &word);
         sp += MCX_WORD) {
        const struct mcx_callee *callee = returns_into(walk->thread, word);
        if (!callee)
            continue;
        tries++;
        uintptr_t caller_sp = sp + MCX_WORD;
        walk->unwinder.registers =
            (struct mcx_registers){word, caller_sp, caller_sp + callee->frame_size, 0};
        walk_on(walk, MCX_FROM_RETURN);
        if (walk->trace->frame)
            return;
        *walk->sighting = failed;
        walk->trace->count = 0;
    }
}

void mcx_trace(struct mcx_state *thread, const struct mcx_registers *registers,
               enum mcx_trace_start start, struct mcx_trace *trace, struct mcx_sighting *sighting)
{
    struct walk walk = {thread, trace, sighting, {*registers, 0, 0}, 0, false, false};
    walk.unwinder.readable_page = (uintptr_t)&walk / MCX_SMALLEST_PAGE;
    walk_on(&walk, start);
    if (MCX_ARCH_CALL_PUSHES && sighting && sighting->where == MCX_IN_PROGRAM && !trace->frame &&
        !sighting->place.module && thread->top != &thread->root_frame)
        rescue(&walk, registers->sp);
}

struct mcx_path *mcx_trace_path(struct mcx_state *thread, struct mcx_path *base,
                                const struct mcx_trace *trace)
{
    for (unsigned i = trace->count; i > 0; i--) {
        struct mcx_path *path = mcx_path_to(thread, base, trace->callees[i - 1]);
        base = path ? path : base;
    }
    return base;
}
