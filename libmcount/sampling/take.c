#include "libmcount/sampling/take.h"

#include <sys/auxv.h>

#include "libmcount/code/made_up.h"
#include "libmcount/records/paths.h"
#include "libmcount/records/samples.h"
#include "libmcount/sampling/stalls.h"
#include "libmcount/track/stack.h"

enum { LONGEST_BACKTRACE = 96 };

// Time under no profiled function goes to the program's own function that was sampled, as it does
// with glibc. Where there is none, it goes to the library.
static void name_outsider(struct mcx_records *records, struct mcx_sighting *sighting)
{
    struct mcx_finding *finding = &sighting->finding;
    const struct mcx_place own = sighting->linked.place;
    if (finding->path != records->root || !finding->leaf.module)
        return;
    struct mcx_function *function =
        own.module ? mcx_plain_function_for((struct mcx_module *)own.module, own.address) : NULL;
    // The entry point is above all else, so to find only that says nothing.
    if (function && mcx_range_holds(function->code, getauxval(AT_ENTRY), 1))
        function = NULL;
    if (function)
        *finding = sighting->linked;
    else if (records->stats.pool.count) // or else the program may be one that gets no profile
        function = mcx_made_up_function(finding->leaf.module, MCX_IN_MODULE);
    struct mcx_path *path = function ? mcx_path_to(records, records->root, function) : NULL;
    finding->path = path ? path : records->root;
}

void mcx_take_sample(struct mcx_thread *thread, const struct mcx_registers *registers,
                     uint64_t weight)
{
    struct mcx_function *functions[LONGEST_BACKTRACE];
    uintptr_t return_addresses[LONGEST_BACKTRACE];
    struct mcx_backtrace backtrace = {.functions = functions,
                                      .capacity = LONGEST_BACKTRACE,
                                      .return_addresses = return_addresses};
    struct mcx_sighting sighting = {.where = MCX_IN_PROGRAM};
    mcx_unwind(thread, registers, MCX_FROM_SAMPLE, &backtrace, &sighting);
    // The time of timing is known already, from calibration.
    if (sighting.where == MCX_IN_TIMING_HOOK)
        return;

    const struct mcx_stack *stack = &thread->stack;
    const struct mcx_frame *frame = backtrace.frame ? backtrace.frame : stack->top;
    struct mcx_finding *finding = &sighting.finding;
    if (sighting.where == MCX_IN_PROGRAM) {
        finding->path = mcx_backtrace_path(&thread->records, frame->path, &backtrace);
        mcx_stalls_note(thread, &backtrace, frame);
    } else {
        *finding = (struct mcx_finding){.path = NULL};
    }
    name_outsider(&thread->records, &sighting);
    finding->timed_path = (stack->jumped ? frame : stack->top)->timed_path;
    mcx_sample_add(&thread->records, finding, weight,
                   !stack->jumped &&
                       (backtrace.frame ? backtrace.frame != stack->top : backtrace.count > 0));
}
