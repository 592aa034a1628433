#include "libmcount/output/arcs.h"

#include "libmcount/base/sort.h"

// The arcs are put in order of caller by counting them first, so that they need no second copy.
struct job {
    struct mcx_draft *draft;
    uint32_t *starts; // by caller row, then for no caller, then the end
    uint32_t *sizes;  // the same: first how many to expect, then how many there are
};

typedef void visitor(struct job *job, const struct mcx_calls *calls, uint32_t caller,
                     uint32_t callee);

// A thread that is running may have made calls since its paths got their rows. Those are left out.
static void visit_calls(struct job *job, visitor *visit)
{
    const struct mcx_draft *draft = job->draft;
    struct mcx_calls calls;
    for (size_t row = 0; row < draft->profile.thread_count; row++) {
        const struct mcx_call_list *list = &draft->tallies[row].calls;
        for (size_t i = 0; i < list->length; i++) {
            if (!mcx_calls_at(list, i, &calls) || calls.path->activity->function->superseded)
                continue;
            const uint32_t caller = calls.caller->number ? mcx_draft_function(draft, calls.caller)
                                                         : (uint32_t)draft->profile.function_count;
            const uint32_t callee = mcx_draft_function(draft, calls.path);
            if (caller != MCX_NO_ROW && callee != MCX_NO_ROW)
                visit(job, &calls, caller, callee);
        }
    }
}

static void expect(struct job *job, const struct mcx_calls *calls, uint32_t caller, uint32_t callee)
{
    (void)calls, (void)callee;
    job->sizes[caller]++;
}

static uint64_t address_of(const struct mcx_calls *calls)
{
    const struct mcx_function *function = calls->caller->activity->function;
    return mcx_range_holds(function->code, calls->from - 1, 1)
               ? calls->from - 1 - function->module->bias
               : 0;
}

static void place(struct job *job, const struct mcx_calls *calls, uint32_t caller, uint32_t callee)
{
    struct mcx_profile *profile = &job->draft->profile;
    const uint32_t index = job->starts[caller] + job->sizes[caller];
    const uint64_t module = mcx_draft_module(job->draft, calls->module);
    if (index == job->starts[caller + 1] || module == MCX_NONE)
        return;
    job->sizes[caller]++;
    profile->arcs[index] =
        (struct mcx_arc_row){caller < profile->function_count ? caller : MCX_NONE, callee,
                             address_of(calls), calls->timed + calls->counted};
    profile->modules[module].flags |= MCX_MODULE_PROFILED;
}

static int by_callee_and_address(const void *a, const void *b)
{
    const struct mcx_arc_row *first = a, *second = b;
    int order = mcx_compare(first->callee, second->callee);
    return order ? order : mcx_compare(first->address, second->address);
}

static void merge(const struct job *job, size_t callers, struct mcx_arc_row *scratch)
{
    struct mcx_profile *profile = &job->draft->profile;
    size_t kept = 0;
    for (size_t caller = 0; caller < callers; caller++, mcx_steps(1)) {
        struct mcx_arc_row *arcs = profile->arcs + job->starts[caller];
        mcx_sort_with(scratch, arcs, job->sizes[caller], sizeof *arcs, by_callee_and_address);
        for (size_t i = 0; i < job->sizes[caller]; i++) {
            if (i > 0 && by_callee_and_address(&profile->arcs[kept - 1], &arcs[i]) == 0)
                profile->arcs[kept - 1].calls += arcs[i].calls;
            else
                profile->arcs[kept++] = arcs[i];
        }
    }
    profile->arc_count = kept;
}

bool mcx_add_arcs(struct mcx_draft *draft)
{
    const size_t callers = draft->profile.function_count + 1;
    struct job job = {.draft = draft};
    if (!MCX_NEW_FULL_ARRAY(&draft->arena, job.sizes, callers) ||
        !MCX_NEW_FULL_ARRAY(&draft->arena, job.starts, callers + 1))
        return false;
    visit_calls(&job, expect);
    size_t most = 0;
    for (size_t caller = 0; caller < callers; caller++) {
        job.starts[caller + 1] = job.starts[caller] + job.sizes[caller];
        most = (size_t)mcx_max(most, job.sizes[caller]);
        job.sizes[caller] = 0;
    }
    struct mcx_arc_row *scratch;
    if (!MCX_NEW_FULL_ARRAY(&draft->arena, draft->profile.arcs, job.starts[callers]) ||
        !MCX_NEW_ARRAY(&draft->arena, scratch, most))
        return false;
    visit_calls(&job, place);
    merge(&job, callers, scratch);
    return true;
}
