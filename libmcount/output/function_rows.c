#include "libmcount/output/function_rows.h"

#include <sys/auxv.h>

#include "libmcount/base/timer.h"
#include "libmcount/code/modules.h"
#include "libmcount/output/names.h"
#include "libmcount/output/parallel_rows.h"
#include "libmcount/track/extremes.h"

// What the threads have seen of one function.
struct sighting {
    uint64_t longest; // ticks
    uint32_t flags;
    bool wanted;
};

struct place {
    uint64_t address;
    uint32_t module;
    uint32_t number;
};

// The draft as it stood when its functions were last named, and the memory of that part.
static struct mcx_draft kept;
static struct mcx_arena kept_arena;

static void gather(const struct mcx_tally *tally, struct sighting *sightings)
{
    const bool current = mcx_extremes_are_current(tally->snapshot.thread);
    for (uint32_t i = 1; i < tally->snapshot.paths; i++) {
        const uint8_t traits = tally->shares.traits[i];
        if (!(traits & (MCX_TRAIT_WANTED | MCX_TRAIT_CALLER)))
            continue;
        const struct mcx_stats *stats = mcx_snapshot_path(&tally->snapshot, i)->stats;
        const struct mcx_function *function = stats->function;
        struct sighting *sighting = &sightings[function->number];
        sighting->wanted = true;
        sighting->flags |=
            (traits & MCX_TRAIT_SPLIT ? MCX_FUNCTION_SPLIT : 0U) |
            (traits & MCX_TRAIT_COUNTED ? MCX_FUNCTION_COUNTED : 0U) |
            (mcx_is_unhooked_for_good(function) ? MCX_FUNCTION_PATCHED | MCX_FUNCTION_COUNTED
                                                : 0U) |
            (mcx_is_never_timed(function) ? MCX_FUNCTION_UNTIMED : 0U) |
            (function->plain ? MCX_FUNCTION_PLAIN : 0U) |
            (function->instrumented ? MCX_FUNCTION_INSTRUMENT : 0U);
        if (current)
            sighting->longest = mcx_max(sighting->longest, mcx_load_64(&stats->longest));
    }
}

enum { ADDRESS_DIGITS = sizeof(uint64_t), DIGITS = ADDRESS_DIGITS + sizeof(uint32_t) };

static uint8_t digit_of(const struct place *place, unsigned digit)
{
    return (uint8_t)(digit < ADDRESS_DIGITS ? place->address >> 8 * digit
                                            : place->module >> 8 * (digit - ADDRESS_DIGITS));
}

// A radix sort, by module and address. Returns whichever of the two arrays has the result.
static struct place *sort(struct place *places, struct place *scratch, size_t count)
{
    static uint32_t starts[UINT8_MAX + 2];
    struct place differing = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        differing.address |= places[i].address ^ places[0].address;
        differing.module |= places[i].module ^ places[0].module;
    }
    for (unsigned digit = 0; digit < DIGITS; digit++) {
        if (!digit_of(&differing, digit))
            continue;
        __builtin_memset(starts, 0, sizeof starts);
        for (size_t i = 0; i < count; i++)
            starts[digit_of(&places[i], digit) + 1]++;
        for (size_t i = 1; i < MCX_COUNT_OF(starts); i++)
            starts[i] += starts[i - 1];
        for (size_t i = 0; i < count; i++, mcx_steps(1))
            scratch[starts[digit_of(&places[i], digit)]++] = places[i];
        struct place *const sorted = scratch;
        scratch = places;
        places = sorted;
    }
    return places;
}

// A function is several if it has both kinds of hook, or its library was loaded at several
// addresses.
static bool make_rows(struct mcx_draft *draft, const struct sighting *sightings)
{
    struct mcx_profile *profile = &draft->profile;
    struct place *places;
    size_t count = 0;
    if (!MCX_NEW_FULL_ARRAY(&draft->arena, places, 2 * (size_t)draft->function_limit) ||
        !MCX_NEW_FULL_ARRAY(draft->lasting, draft->function_rows, draft->function_limit))
        return false;
    for (uint32_t number = 0; number < draft->function_limit; number++, mcx_steps(1)) {
        const struct mcx_function *function = mcx_function_numbered(number);
        if (sightings[number].wanted)
            places[count++] =
                (struct place){function->code.start - function->module->bias,
                               (uint32_t)mcx_draft_module(draft, function->module), number};
    }
    places = sort(places, places + count, count);
    if (!MCX_NEW_FULL_ARRAY(draft->lasting, profile->functions, count) ||
        !MCX_NEW_FULL_ARRAY(draft->lasting, draft->carriers, count))
        return false;
    for (const struct place *place = places; place < places + count; place++, mcx_steps(1)) {
        struct mcx_origin *origin = &draft->origins[place->module];
        if (!origin->end_function)
            origin->first_function = (uint32_t)profile->function_count;
        if (!origin->end_function || place[-1].address != place->address)
            profile->functions[profile->function_count++] =
                (struct mcx_function_row){.module = place->module, .address = place->address};
        origin->end_function = draft->function_rows[place->number] =
            (uint32_t)profile->function_count;
    }
    return true;
}

static bool open_modules(struct mcx_draft *draft)
{
    mcx_draft_string(draft, "");
    if (!draft->profile.strings ||
        !MCX_NEW_ARRAY(draft->lasting, draft->module_rows, draft->module_limit) ||
        !MCX_NEW_ARRAY(draft->lasting, draft->profile.modules, draft->module_limit) ||
        !MCX_NEW_ARRAY(draft->lasting, draft->origins, draft->module_limit))
        return false;
    mcx_draft_module(draft, mcx_executable);
    if (!draft->origins[0].extra.outside)
        draft->origins[0].extra.outside = getauxval(AT_ENTRY) - mcx_executable->bias;
    return true;
}

static bool start_afresh(struct mcx_draft *draft, const struct sighting *sightings)
{
    const struct mcx_arena old = kept_arena;
    kept.function_rows = NULL;
    kept_arena = (struct mcx_arena){NULL, draft->arena.spare};
    mcx_arena_release(old);
    draft->lasting = &kept_arena;
    if (!open_modules(draft) || !make_rows(draft, sightings))
        return false;
    for (size_t i = 0; i < draft->profile.module_count; i++)
        if (draft->origins[i].end_function && !mcx_name_functions(draft, &draft->origins[i]))
            return false;
    mcx_name_made_up(draft);
    if (!draft->carriers_follow_paths && !mcx_arena_has_used_spare(&kept_arena))
        kept = *draft;
    return true;
}

static bool has_same_functions(const struct mcx_draft *draft, const struct sighting *sightings)
{
    if (!kept.function_rows || kept.function_limit != draft->function_limit ||
        kept.module_limit != draft->module_limit)
        return false;
    for (uint32_t number = 0; number < draft->function_limit; number++)
        if (sightings[number].wanted != (kept.function_rows[number] != 0))
            return false;
    return true;
}

// The last write has since added modules and strings, and filled in the functions.
static void take_kept(struct mcx_draft *draft)
{
    struct mcx_profile *profile = &draft->profile;
    profile->strings = kept.profile.strings;
    profile->string_bytes = kept.profile.string_bytes;
    profile->modules = kept.profile.modules;
    profile->module_count = kept.profile.module_count;
    profile->functions = kept.profile.functions;
    profile->function_count = kept.profile.function_count;
    draft->string_capacity = kept.string_capacity;
    draft->origins = kept.origins;
    draft->module_rows = kept.module_rows;
    draft->carriers = kept.carriers;
    draft->function_rows = kept.function_rows;
    for (size_t i = 0; i < draft->module_limit; i++) {
        draft->module_rows[i] *= draft->module_rows[i] <= profile->module_count;
        profile->modules[i].flags = 0;
    }
    for (size_t i = 0; i < profile->function_count; i++, mcx_steps(1)) {
        profile->functions[i].flags &= MCX_FUNCTION_MADE_UP | MCX_FUNCTION_IDLE;
        profile->functions[i].slowest_ns = 0;
    }
}

static void describe(struct mcx_draft *draft, const struct sighting *sightings)
{
    struct mcx_function_row *rows = draft->profile.functions;
    for (uint32_t number = 0; number < draft->function_limit; number++, mcx_steps(1)) {
        if (number + MCX_AHEAD < draft->function_limit)
            __builtin_prefetch(&rows[draft->function_rows[number + MCX_AHEAD]]);
        if (!sightings[number].wanted)
            continue;
        struct mcx_function_row *row = &rows[draft->function_rows[number] - 1];
        row->flags |= sightings[number].flags;
        if (sightings[number].longest && !(row->flags & MCX_FUNCTION_MADE_UP))
            row->slowest_ns =
                mcx_max(row->slowest_ns, mcx_ns_from_ticks(sightings[number].longest));
    }
}

bool mcx_add_functions(struct mcx_draft *draft)
{
    struct sighting *sightings;
    draft->function_limit = mcx_function_count();
    draft->module_limit = mcx_module_count();
    if (!MCX_NEW_FULL_ARRAY(&draft->arena, sightings, draft->function_limit))
        return false;
    for (size_t row = 0; row < draft->profile.thread_count; row++)
        gather(&draft->tallies[row], sightings);
    if (has_same_functions(draft, sightings))
        take_kept(draft);
    else if (!start_afresh(draft, sightings))
        return false;
    draft->lasting = &draft->arena;
    describe(draft, sightings);
    return true;
}
