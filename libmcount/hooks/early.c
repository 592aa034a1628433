#include "libmcount/hooks/early.h"

#include "libmcount/base/losses.h"
#include "libmcount/hooks/paths.h"
#include "libmcount/hooks/sites.h"
#include "libmcount/modules.h"
#include "libmcount/process.h"

static struct call {
    uintptr_t pc;
    uintptr_t from;
    uintptr_t function;
    uint64_t count;
    struct mcx_callee *callee;
    uintptr_t code_start;
} calls[1024];
static size_t used;

void mcx_early_count(uintptr_t pc, uintptr_t from, uintptr_t function)
{
    struct call *call = calls;
    while (call < calls + used && (call->pc != pc || call->from != from))
        call++;
    if (mcx_process.started || call == calls + MCX_COUNT_OF(calls)) {
        mcx_lose(MCX_LOSS_CALLS);
        return;
    }
    if (call == calls + used)
        used++;
    call->pc = pc;
    call->from = from;
    call->function = function;
    call->count++;
}

static uintptr_t start_of_caller(uintptr_t return_address)
{
    const struct mcx_image *module = mcx_module_at(return_address - 1);
    struct mcx_fde fde;
    return module && mcx_fde_find(&module->unwind, return_address - 1, &fde) ? fde.start : 0;
}

// Calls were noted in the order of their first appearance, so a caller comes before its callees.
static struct mcx_path *path_of_caller(struct mcx_state *thread, const struct call *call)
{
    uintptr_t start = start_of_caller(call->from);
    for (const struct call *earlier = calls; start && earlier < call; earlier++) {
        const struct mcx_callee *callee = earlier->callee;
        if (earlier->code_start == start && callee && callee->paths && !callee->superseded)
            return callee->paths;
    }
    return &thread->root;
}

static bool hand_over(struct mcx_state *thread, struct call *call)
{
    call->code_start = start_of_caller(call->pc);
    call->callee =
        mcx_callee_for(thread, call->function ? call->function : call->pc - 1, call->function);
    if (call->function)
        mcx_supersede_pg(thread, call->code_start);
    struct mcx_link *link =
        call->callee ? mcx_link_new(thread, path_of_caller(thread, call), call->callee) : NULL;
    if (!link)
        return false;
    link->timed.value = call->count;
    MCX_PUSH(thread->links, link);
    return true;
}

void mcx_early_hand_over(struct mcx_state *thread)
{
    for (struct call *call = calls; call < calls + used; call++)
        if (!thread || !hand_over(thread, call))
            while (call->count--)
                mcx_lose(MCX_LOSS_CALLS);
}
