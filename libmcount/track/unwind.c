#include "libmcount/track/unwind.h"

#include "libmcount/code/cfi.h"
#include "libmcount/code/modules.h"
#include "libmcount/records/paths.h"
#include "libmcount/track/jumps.h"
#include "libmcount/track/stack.h"

enum { MOST_STEPS = 200, MOST_DEAD_FRAMES = 1000, LONGEST_SCAN = 32 << 10, MOST_TRIES = 8 };

// Weak, as a program that links only some of the layers may lack a section.
#define SECTION_BOUNDS(name)                                                                       \
    extern const char name##_start[] __asm__("__start_" #name) __attribute__((weak));              \
    extern const char name##_stop[] __asm__("__stop_" #name) __attribute__((weak))
#define IN_SECTION(name, pc) ((pc) >= (uintptr_t)name##_start && (pc) < (uintptr_t)name##_stop)

SECTION_BOUNDS(mcountx_counted);
SECTION_BOUNDS(mcountx_timed);
SECTION_BOUNDS(mcountx_framed);

struct walk {
    const struct mcx_thread *thread;
    struct mcx_backtrace *backtrace;
    struct mcx_sighting *sighting;
    struct mcx_unwinder unwinder;
    struct mcx_module *module; // of this frame, or NULL
    uintptr_t inner_start;     // of the frame before this one
    uintptr_t handler_sp;      // at the signal frame that has been passed, if any
    bool interrupted;          // this frame's pc is no return address
};

static void add(struct mcx_backtrace *backtrace, struct mcx_function *function,
                uintptr_t return_address)
{
    bool recursion = backtrace->count > 0 && backtrace->functions[backtrace->count - 1] == function;
    if (!function || recursion || backtrace->count == backtrace->capacity)
        return;
    if (backtrace->return_addresses)
        backtrace->return_addresses[backtrace->count] = return_address;
    backtrace->functions[backtrace->count++] = function;
}

static bool is_in_counting_hook(const struct mcx_module *module, uintptr_t pc)
{
    return IN_SECTION(mcountx_counted, pc) || (module && mcx_range_holds(module->anchor, pc, 1));
}

static bool is_in_hook(const struct mcx_module *module, uintptr_t pc)
{
    return is_in_counting_hook(module, pc) || IN_SECTION(mcountx_timed, pc);
}

static bool sample_is_in_hook(struct walk *walk, uintptr_t pc, bool innermost)
{
    if (!is_in_hook(walk->module, pc))
        return false;
    walk->sighting->where = innermost && is_in_counting_hook(walk->module, pc)
                                ? MCX_IN_COUNTING_HOOK
                                : MCX_IN_TIMING_HOOK;
    return true;
}

static void note_place(struct mcx_sighting *sighting, struct mcx_place place, bool profiled)
{
    struct mcx_finding *finding = &sighting->finding;
    if (!sighting->linked.place.module && place.module && place.module->anchor.end)
        sighting->linked = (struct mcx_finding){NULL, NULL, place, finding->leaf, finding->entry};
    if (finding->place.module)
        return;
    if (profiled) {
        finding->place = place;
        return;
    }
    if (!finding->leaf.module)
        finding->leaf = place;
    finding->entry = place;
}

// Adds the functions that have left by a jump, on the way from the call at this return address to
// the frame before. A direct call names the first of them.
static MCX_NOINLINE void add_jumpers(struct walk *walk, const struct mcx_fde *fde)
{
    enum { MOST_JUMPERS = 4 };
    const uintptr_t pc = walk->unwinder.registers.pc;
    const uintptr_t target =
        pc >= fde->start + MCX_ARCH_CALL_SIZE ? mcx_module_call_target(walk->module, false, pc) : 0;
    if (target == walk->inner_start)
        return;
    struct mcx_function *first = target ? mcx_function_in(target) : NULL;
    struct mcx_function *function = mcx_function_in(walk->inner_start);
    for (int i = 0; i < MOST_JUMPERS && function && function != first; i++) {
        function = mcx_likely_jumper(walk->thread, function, pc);
        add(walk->backtrace, function, pc);
    }
    if (first && !first->instrumented)
        add(walk->backtrace, first, pc);
}

// A sample leaves dead frames where they are, so it cannot afford to pass any number of them.
static struct mcx_frame *shadow_frame(const struct walk *walk, bool hooked)
{
    struct mcx_frame *frame = mcx_stack_find(walk->thread, walk->unwinder.slot,
                                             walk->sighting ? MOST_DEAD_FRAMES : SIZE_MAX);
    while (frame && mcx_frame_is_unhooked(frame))
        frame = frame->caller->slot == frame->slot ? frame->caller : NULL;
    // An instrumented function's cold part looks like a function with no hooks.
    return frame && (hooked || (frame->path->stats->instrumented &&
                                frame->from == walk->unwinder.registers.pc))
               ? frame
               : NULL;
}

// Returns whether the frame that was just stepped over ends the walk.
static bool visit(struct walk *walk, struct mcx_function *function, uintptr_t start,
                  uintptr_t trampoline)
{
    struct mcx_backtrace *backtrace = walk->backtrace;
    bool hooked = trampoline || (function && function->instrumented);
    if (hooked || (!function && walk->thread->stack.top->path->stats->instrumented)) {
        backtrace->frame = shadow_frame(walk, hooked);
        if (backtrace->frame) {
            if (function && !function->instrumented &&
                function != mcx_frame_function(backtrace->frame))
                add(backtrace, function, 0);
            return true;
        }
        if (function && function->code.start == start && !walk->sighting &&
            (trampoline || !mcx_is_unhooked(function))) {
            backtrace->untracked = function;
            backtrace->untracked_slot = walk->unwinder.slot;
            return true;
        }
    }
    add(backtrace, function, walk->unwinder.registers.pc);
    return backtrace->count == backtrace->capacity;
}

// Returns whether the MCX_FRAMED function that was just stepped over ends the walk.
static bool visit_framed(struct walk *walk)
{
    const uintptr_t slot = walk->unwinder.registers.sp - MCX_WORD;
    walk->backtrace->frame = mcx_stack_find(walk->thread, slot, MOST_DEAD_FRAMES);
    struct mcx_finding *finding = walk->sighting ? &walk->sighting->finding : NULL;
    // gcc's -finstrument-functions gives a parallel region no hooks, but it has lines all the same.
    if (walk->backtrace->frame && finding && !finding->place.module && finding->entry.module &&
        finding->entry.module->hooked)
        *finding = (struct mcx_finding){.place = finding->entry};
    return walk->backtrace->frame;
}

// The interrupted code may be half way through a hook, so the shadow stack knows best, unless a
// jump has left it behind. Returns whether the walk goes on.
static MCX_NOINLINE bool cross_signal_frame(struct walk *walk)
{
    walk->interrupted = true;
    walk->handler_sp = walk->unwinder.registers.sp;
    return walk->thread->stack.jumped && mcx_cfi_step_signal(&walk->unwinder, mcx_copy_code);
}

// The part of a step that has the unwind table's entry on the stack.
static MCX_NOINLINE bool step_in_module(struct walk *walk, enum mcx_unwind_start start,
                                        uintptr_t pc, bool innermost)
{
    struct mcx_registers *registers = &walk->unwinder.registers;
    const bool interrupted = pc == registers->pc;
    struct mcx_fde fde;
    bool described = walk->module && mcx_fde_find(&walk->module->unwind, pc, &fde);
    if (described ? fde.signal_frame : mcx_arch_is_signal_return(registers->pc, mcx_copy_code))
        return cross_signal_frame(walk);
    struct mcx_function *function = described ? mcx_function_in(fde.start) : NULL;
    const bool framed = IN_SECTION(mcountx_framed, pc);
    if (walk->sighting && !framed)
        note_place(walk->sighting, (struct mcx_place){walk->module, pc}, function);
    if (!described)
        return interrupted && mcx_cfi_step_frameless(&walk->unwinder);

    if (!innermost && !interrupted)
        add_jumpers(walk, &fde);
    walk->inner_start = fde.start;
    bool stepped = mcx_cfi_step(&walk->unwinder, &fde, pc);
    struct mcx_trail *trail = walk->backtrace->trail;
    if (stepped && trail)
        trail->steps[trail->count++ % MCX_COUNT_OF(trail->steps)] =
            (struct mcx_trail_step){walk->unwinder.slot, registers->pc};
    const uintptr_t trampoline = stepped && mcx_is_trampoline(registers->pc) ? registers->pc : 0;
    // A stale word may point at a trampoline that has not been handed out.
    if (trampoline && !mcx_trampoline_target(trampoline))
        return false;
    if (trampoline)
        registers->pc = mcx_trampoline_target(registers->pc);
    if (innermost && start == MCX_FROM_ENTRY)
        return stepped;
    if (!stepped) {
        add(walk->backtrace, function, 0);
        return false;
    }
    return framed ? !visit_framed(walk) : !visit(walk, function, fde.start, trampoline);
}

// Returns whether the walk goes on.
static bool step(struct walk *walk, enum mcx_unwind_start start, bool innermost)
{
    const uintptr_t pc = walk->unwinder.registers.pc - !walk->interrupted;
    walk->interrupted = false;
    if (!walk->module || !mcx_module_holds(walk->module, pc))
        walk->module = walk->sighting ? mcx_module_at_without_lock(pc) : mcx_module_at(pc);
    if (walk->handler_sp ? is_in_hook(walk->module, pc)
                         : walk->sighting && sample_is_in_hook(walk, pc, innermost))
        return false;
    return step_in_module(walk, start, pc, innermost);
}

static void walk_on(struct walk *walk, enum mcx_unwind_start start)
{
    walk->interrupted = start == MCX_FROM_SAMPLE;
    for (int steps = 0; steps < MOST_STEPS && step(walk, start, steps == 0); steps++)
        continue;
    if (!walk->handler_sp || walk->backtrace->frame || walk->backtrace->untracked)
        return;
    // The walk has found no frame on the handler's own stack, so any there were left by a jump.
    struct mcx_frame *frame = walk->thread->stack.top;
    while (walk->handler_sp - frame->slot < LONGEST_SCAN && mcx_stack_below(frame))
        frame = frame->caller;
    walk->backtrace->frame = frame;
}

// Whether `fp` leads to a call from profiled code that may have been to the function.
static bool may_be_frame_of(struct walk *walk, const struct mcx_function *function, uintptr_t fp)
{
    uintptr_t pc;
    if (!mcx_cfi_load(&walk->unwinder, fp + MCX_WORD, &pc))
        return false;
    pc = mcx_real_return(pc);
    struct mcx_module *module = mcx_hooked_module_at(pc - 1);
    if (!module || !mcx_code_start(module, pc - 1))
        return false;
    const struct mcx_function *callee = mcx_function_in(mcx_module_call_target(module, false, pc));
    return !callee || callee == function;
}

// For a function whose stack pointer is `sp`. Where the frame's size is unknown, its pointer is
// still in the sample's register, or has been saved on the way there.
static MCX_NOINLINE uintptr_t frame_pointer_of(struct walk *walk,
                                               const struct mcx_function *function, uintptr_t sp,
                                               const struct mcx_registers *sample)
{
    if (function->frame_size != MCX_UNKNOWN_FRAME)
        return sp + function->frame_size;
    uintptr_t fp = sample->fp;
    for (uintptr_t place = sp - MCX_WORD;
         fp < sp || fp >= walk->thread->stack.top->slot || !may_be_frame_of(walk, function, fp);)
        if (place == sample->sp || !mcx_cfi_load(&walk->unwinder, place -= MCX_WORD, &fp))
            return 0;
    return fp;
}

// Assembly code, libc's included, often has wrong unwind tables or none. Stale return addresses
// litter the stack, so one is believed only if a walk from it leads to a live frame.
static MCX_NOINLINE void rescue(struct walk *walk, const struct mcx_registers *sample)
{
    uintptr_t sp = sample->sp;
    const struct mcx_sighting failed = *walk->sighting;
    const uintptr_t end = (uintptr_t)mcx_min(walk->thread->stack.top->slot, sp + LONGEST_SCAN);
    uintptr_t word;
    for (int tries = 0; sp < end && tries < MOST_TRIES; sp += MCX_WORD) {
        if (!mcx_cfi_load(&walk->unwinder, sp, &word))
            return;
        const struct mcx_function *function = mcx_function_around(word - 1);
        if (!function)
            continue;
        tries++;
        const uintptr_t fp = frame_pointer_of(walk, function, sp + MCX_WORD, sample);
        walk->unwinder.registers = (struct mcx_registers){word, sp + MCX_WORD, fp, 0};
        walk_on(walk, MCX_FROM_RETURN);
        if (walk->backtrace->frame)
            return;
        *walk->sighting = failed;
        walk->backtrace->count = 0;
    }
}

void mcx_unwind(const struct mcx_thread *thread, const struct mcx_registers *registers,
                enum mcx_unwind_start start, struct mcx_backtrace *backtrace,
                struct mcx_sighting *sighting)
{
    struct walk walk = {.thread = thread,
                        .backtrace = backtrace,
                        .sighting = sighting,
                        .unwinder = mcx_unwinder_at(registers)};
    walk_on(&walk, start);
    if (MCX_ARCH_CALL_PUSHES && sighting && sighting->where == MCX_IN_PROGRAM &&
        !backtrace->frame && !sighting->finding.place.module &&
        thread->stack.top != &thread->stack.root)
        rescue(&walk, registers);
}

struct mcx_path *mcx_backtrace_path(struct mcx_records *records, struct mcx_path *base,
                                    const struct mcx_backtrace *backtrace)
{
    for (unsigned i = backtrace->count; i > 0; i--) {
        struct mcx_path *path = mcx_path_to(records, base, backtrace->functions[i - 1]);
        base = path ? path : base;
    }
    return base;
}

bool mcx_may_be_in_handler(const struct mcx_registers *registers)
{
    struct mcx_unwinder unwinder = mcx_unwinder_at(registers);
    for (int steps = 0; steps < MOST_STEPS && MCX_ARCH_HAS_PG; steps++) {
        const uintptr_t pc = (unwinder.registers.pc = mcx_real_return(unwinder.registers.pc)) - 1;
        const struct mcx_module *module = mcx_module_at_without_lock(pc);
        struct mcx_fde fde;
        if (!module || !mcx_fde_find(&module->unwind, pc, &fde) || fde.signal_frame)
            break;
        if (!mcx_cfi_step(&unwinder, &fde, pc))
            return false;
    }
    return true;
}
