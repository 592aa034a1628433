#include "libmcount/sampling/take.h"

#include "libmcount/code/made_up.h"
#include "libmcount/records/paths.h"
#include "libmcount/records/samples.h"
#include "libmcount/sampling/stalls.h"
#include "libmcount/track/stack.h"

enum { LONGEST_BACKTRACE = 96 };

// A thread that has met no profiled function may be in a program that gets no profile.
static void name_by_module(struct mcx_records *records, struct mcx_finding *finding)
{
    if (finding->path != records->root || !finding->leaf.module || !records->stats.pool.count)
        return;
    struct mcx_function *function = mcx_made_up_function(finding->leaf.module, MCX_IN_MODULE);
    struct mcx_path *path = function ? mcx_path_to(records, records->root, function) : NULL;
    finding->path = path ? path : finding->path;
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
    name_by_module(&thread->records, finding);
    finding->timed_path = (stack->jumped ? frame : stack->top)->timed_path;
    mcx_sample_add(&thread->records, finding, weight,
                   !stack->jumped &&
                       (backtrace.frame ? backtrace.frame != stack->top : backtrace.count > 0));
}
