#include "libmcount/output/function_rows.h"

#include "libmcount/base/sort.h"
#include "libmcount/base/timer.h"
#include "libmcount/output/names.h"
#include "libmcount/track/extremes.h"

struct place {
    uint64_t address;
    uint32_t module;
    uint32_t number;
};

static int by_place(const void *a, const void *b)
{
    const struct place *first = a, *second = b;
    int order = mcx_compare(first->module, second->module);
    return order ? order : mcx_compare(first->address, second->address);
}

typedef void visitor(struct mcx_draft *draft, const struct mcx_tally *tally,
                     const struct mcx_path *path);

static void visit_paths(struct mcx_draft *draft, visitor *visit)
{
    for (size_t row = 0; row < draft->profile.thread_count; row++) {
        const struct mcx_tally *tally = &draft->tallies[row];
        for (uint32_t i = 1; i < tally->view.paths; i++)
            if (tally->shares.traits[i] & (MCX_TRAIT_WANTED | MCX_TRAIT_CALLER))
                visit(draft, tally, mcx_view_path(&tally->view, i));
    }
}

static void want(struct mcx_draft *draft, const struct mcx_tally *tally,
                 const struct mcx_path *path)
{
    (void)tally;
    draft->function_rows[path->activity->function->number] = 1;
}

static void describe(struct mcx_draft *draft, const struct mcx_tally *tally,
                     const struct mcx_path *path)
{
    const struct mcx_function *function = path->activity->function;
    const uint8_t traits = tally->shares.traits[path->number];
    struct mcx_function_row *row = &draft->profile.functions[mcx_draft_function(draft, path)];
    row->flags |= (traits & MCX_TRAIT_SPLIT ? MCX_FUNCTION_SPLIT : 0U) |
                  (traits & MCX_TRAIT_COUNTED ? MCX_FUNCTION_COUNTED : 0U) |
                  (function->patched ? MCX_FUNCTION_PATCHED | MCX_FUNCTION_COUNTED : 0U) |
                  (function->untimed && !function->superseded ? MCX_FUNCTION_UNTIMED : 0U) |
                  (function->instrumented ? MCX_FUNCTION_INSTRUMENT : 0U);
    if (mcx_extremes_are_current(tally->view.thread))
        row->slowest_ns = mcx_max(row->slowest_ns, mcx_load_64(&path->activity->longest));
}

// A function is several if it has both kinds of hook, or its library was loaded at several
// addresses.
static bool make_rows(struct mcx_draft *draft)
{
    struct mcx_profile *profile = &draft->profile;
    struct place *places;
    size_t count = 0;
    if (!MCX_NEW_ARRAY(&draft->arena, places, draft->function_limit))
        return false;
    for (uint32_t number = 0; number < draft->function_limit; number++, mcx_steps(1)) {
        const struct mcx_function *function = mcx_function_numbered(number);
        if (draft->function_rows[number])
            places[count++] =
                (struct place){function->code.start - function->module->bias,
                               (uint32_t)mcx_draft_module(draft, function->module), number};
    }
    if (!mcx_sort(&draft->arena, places, count, sizeof *places, by_place) ||
        !MCX_NEW_ARRAY(&draft->arena, profile->functions, count) ||
        !MCX_NEW_ARRAY(&draft->arena, draft->hosts, count))
        return false;
    for (size_t i = 0; i < count; i++, mcx_steps(1)) {
        struct mcx_origin *origin = &draft->origins[places[i].module];
        if (!origin->end_function)
            origin->first_function = (uint32_t)profile->function_count;
        if (i == 0 || by_place(&places[i - 1], &places[i]) != 0)
            profile->functions[profile->function_count++] =
                (struct mcx_function_row){.module = places[i].module, .address = places[i].address};
        origin->end_function = draft->function_rows[places[i].number] =
            (uint32_t)profile->function_count;
    }
    return true;
}

bool mcx_add_functions(struct mcx_draft *draft)
{
    struct mcx_profile *profile = &draft->profile;
    draft->function_limit = mcx_function_count();
    if (!MCX_NEW_ARRAY(&draft->arena, draft->function_rows, draft->function_limit))
        return false;
    visit_paths(draft, want);
    if (!make_rows(draft))
        return false;
    visit_paths(draft, describe);
    for (size_t i = 0; i < profile->function_count; i++)
        profile->functions[i].slowest_ns = mcx_ns_from_ticks(profile->functions[i].slowest_ns);
    for (size_t i = 0; i < profile->module_count; i++)
        if (draft->origins[i].end_function && !mcx_name_functions(draft, &draft->origins[i]))
            return false;
    return true;
}
