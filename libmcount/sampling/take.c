#include "libmcount/sampling/take.h"

#include "libmcount/code/made_up.h"
#include "libmcount/records/paths.h"
#include "libmcount/records/samples.h"
#include "libmcount/sampling/stalls.h"
#include "libmcount/track/stack.h"

enum { LONGEST_TRACE = 96 };

// A thread that has met no profiled function may be in a program that gets no profile.
static void name_by_module(struct mcx_records *records, struct mcx_finding *finding)
{
    if (finding->path != records->root || !finding->leaf.module || !records->activities.pool.count)
        return;
    struct mcx_function *function = mcx_made_up_function(finding->leaf.module, MCX_IN_MODULE);
    struct mcx_path *path = function ? mcx_path_to(records, records->root, function) : NULL;
    finding->path = path ? path : finding->path;
}

void mcx_take_sample(struct mcx_thread *thread, const struct mcx_registers *registers,
                     uint64_t weight)
{
    struct mcx_function *functions[LONGEST_TRACE];
    uintptr_t return_addresses[LONGEST_TRACE];
    struct mcx_trace trace = {
        .functions = functions, .capacity = LONGEST_TRACE, .return_addresses = return_addresses};
    struct mcx_sighting sighting = {.where = MCX_IN_PROGRAM};
    mcx_trace(thread, registers, MCX_FROM_SAMPLE, &trace, &sighting);
    // The time of timing is known already, from calibration.
    if (sighting.where == MCX_IN_TIMING_HOOK)
        return;

    const struct mcx_stack *stack = &thread->stack;
    const struct mcx_frame *frame = trace.frame ? trace.frame : stack->top;
    struct mcx_finding *finding = &sighting.finding;
    if (sighting.where == MCX_IN_PROGRAM) {
        finding->path = mcx_trace_path(&thread->records, frame->path, &trace);
        mcx_stalls_note(thread, &trace, frame);
    } else {
        *finding = (struct mcx_finding){.path = NULL};
    }
    name_by_module(&thread->records, finding);
    finding->timed_path = (stack->jumped ? frame : stack->top)->timed_path;
    mcx_sample_add(&thread->records, finding, weight,
                   !stack->jumped && (trace.frame ? trace.frame != stack->top : trace.count > 0));
}
