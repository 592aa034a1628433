#include "libmcount/hooks/early.h"

#include "libmcount/base/losses.h"
#include "libmcount/code/modules.h"
#include "libmcount/records/calls.h"
#include "libmcount/records/paths.h"
#include "libmcount/track/local.h"

static struct call {
    uintptr_t pc;
    uintptr_t from;
    uintptr_t address; // the function's, or 0 under -pg
    uint64_t count;
    struct mcx_function *function;
    uintptr_t code_start;
} calls[1024];
static size_t used;

void mcx_early_count(uintptr_t pc, uintptr_t from, uintptr_t function)
{
    struct call *call = calls;
    while (call < calls + used && (call->pc != pc || call->from != from))
        call++;
    if (mcx_has_started() || call == calls + MCX_COUNT_OF(calls)) {
        mcx_lose(MCX_LOSS_CALLS);
        return;
    }
    if (call == calls + used)
        used++;
    call->pc = pc;
    call->from = from;
    call->address = function;
    call->count++;
}

// Nothing is known of the function yet, so its return address is a guess.
void mcx_early_count_pg(const struct mcx_registers *registers, int hook)
{
    const uintptr_t slot = mcx_usual_slot(registers, hook);
    const bool mapped = slot >= registers->sp && mcx_sys_readable(slot);
    mcx_early_count(registers->pc, mapped ? mcx_arch_plain_address(*(const uintptr_t *)slot) : 0,
                    0);
}

static uintptr_t start_of_caller(uintptr_t return_address)
{
    const struct mcx_module *module = mcx_module_at(return_address - 1);
    return module ? mcx_code_start(module, return_address - 1) : 0;
}

// Calls were noted in the order of their first appearance, so a caller comes before its callees.
static struct mcx_path *path_of_caller(const struct mcx_records *records, const struct call *call)
{
    uintptr_t start = start_of_caller(call->from);
    for (const struct call *earlier = calls; start && earlier < call; earlier++) {
        if (earlier->code_start != start || !earlier->function ||
            mcx_is_superseded(earlier->function))
            continue;
        const struct mcx_stats *stats = mcx_stats_of(records, earlier->function);
        if (stats && stats->newest_path)
            return mcx_path_numbered(records, stats->newest_path);
    }
    return records->root;
}

static bool hand_over(struct mcx_records *records, struct call *call)
{
    call->code_start = start_of_caller(call->pc);
    call->function = mcx_function_for(call->address ? call->address : call->pc - 1, call->address);
    if (call->address)
        mcx_supersede_pg(call->code_start);
    return call->function &&
           mcx_add_early_calls(records, path_of_caller(records, call), call->function, call->count);
}

void mcx_early_hand_over(struct mcx_thread *thread)
{
    for (struct call *call = calls; call < calls + used; call++)
        if (!thread || !hand_over(&thread->records, call))
            while (call->count--)
                mcx_lose(MCX_LOSS_CALLS);
}
