#include "libmcount/life/standins.h"

#include "gmon/text.h"
#include "libmcount/base/losses.h"
#include "libmcount/code/imports.h"
#include "libmcount/code/modules.h"
#include "libmcount/life/openmp.h"

#define MCX_STANDIN(name) extern const char code_##name[] __asm__("mcx_standin_" #name) MCX_HIDDEN;
#include "libmcount/life/standins.def"

static const struct {
    const char *name;
    const char *code;
} standins[] = {
#define MCX_STANDIN(name) {#name, code_##name},
#include "libmcount/life/standins.def"
};

uintptr_t mcx_targets[MCX_ENTRIES];

// The loader's lock guards these.
static uint8_t by_hash[512];         // an entry plus one
static bool lasting[MCX_ENTRIES];    // its target cannot be unloaded
static uint32_t agreed[MCX_ENTRIES]; // the hash of a version that leads to a lasting target

_Static_assert(MCX_ENTRIES < UINT8_MAX, "by_hash is too narrow");

static bool deep_binding;

struct lookup {
    enum mcx_standin entry;
    const char *version;
    struct mcx_object definer; // the first
    uintptr_t address;         // in that one
    bool lasting;              // it came with the program, so every scope starts with it
    bool rivalled;             // it did not, and another object has a definition too
    bool has_target;           // the entry's target is among the definitions
};

struct job {
    struct mcx_object object;
    bool misses_regions;
    bool at_rest;
    bool unfinished;
    size_t old_objects; // that are still to be passed over
};

static uint32_t hash_of(const char *text)
{
    return (uint32_t)mcx_hash_bytes(text, mcx_length(text)) | 1U << 31;
}

static uint8_t *place_for(const char *name)
{
    for (size_t at = hash_of(name);; at++) {
        uint8_t *place = &by_hash[at % sizeof by_hash];
        if (!*place || mcx_same(standins[*place - 1].name, name))
            return place;
    }
}

static int look_in(struct dl_phdr_info *info, size_t size, void *argument)
{
    struct lookup *lookup = argument;
    const struct mcx_object object = mcx_object_from(info);
    const uintptr_t address = mcx_dynamic_binding(object.dynamic, object.bias,
                                                  standins[lookup->entry].name, lookup->version);
    (void)size;
    if (!address)
        return 0;
    lookup->has_target |= address == mcx_targets[lookup->entry];
    lookup->rivalled = lookup->address;
    if (!lookup->address) {
        const struct mcx_module *module = mcx_module_at(object.range.start);
        lookup->definer = object;
        lookup->address = address;
        lookup->lasting = module && module->contents.permanent;
    }
    return lookup->lasting;
}

static struct lookup look_up(enum mcx_standin entry, const char *version)
{
    struct lookup lookup = {.entry = entry, .version = version};
    dl_iterate_phdr(look_in, &lookup);
    return lookup;
}

// A target that is no longer defined has been unloaded, with all that called it.
static void choose_target(enum mcx_standin entry, const char *version)
{
    struct lookup first = look_up(entry, version);
    // One that can go is known by its default version, whichever import asks.
    if (!first.lasting)
        first = look_up(entry, MCX_DEFAULT_VERSION);
    if (!first.has_target)
        mcx_targets[entry] =
            first.address != MCX_CHOSEN_BY_CODE && mcx_openmp_accept(entry, &first.definer)
                ? first.address
                : 0;
    lasting[entry] = first.lasting;
}

// Whether the loader would bind this import to the entry's target, at its first call.
static bool would_reach_target(const struct mcx_object *object, const char *version,
                               enum mcx_standin entry)
{
    if (agreed[entry] == hash_of(version) && !deep_binding)
        return true;
    const struct lookup first = look_up(entry, version);
    if (first.address != mcx_targets[entry] || first.rivalled)
        return false;
    agreed[entry] = first.lasting ? hash_of(version) : 0;
    return !deep_binding || mcx_dynamic_needs(object->dynamic, object->bias, first.definer.file);
}

static bool is_wait(enum mcx_standin entry)
{
    return entry >= MCX_ENTRY_accept && entry <= MCX_ENTRY_pthread_mutex_lock;
}

static void bind_import(void *argument, const struct mcx_import *import)
{
    struct job *job = argument;
    const uint8_t found = mcx_after(import->name, "_Z") ? 0 : *place_for(import->name);
    if (!found) {
        // An OpenMP runtime's calls to itself do not count.
        job->misses_regions |=
            mcx_openmp_may_hide_work(import->name) &&
            !mcx_dynamic_function(job->object.dynamic, job->object.bias, import->name);
        return;
    }
    const enum mcx_standin entry = found - 1;
    const uintptr_t value = *import->word, ours = (uintptr_t)standins[entry].code;
    // The name of a wait is not worth a change to a function's address, which programs compare.
    if (!value || value == ours || (is_wait(entry) && import->use == MCX_FOR_ADDRESS))
        return;
    const char *version =
        mcx_dynamic_version(job->object.dynamic, job->object.bias, import->symbol);
    if (mcx_openmp_starts_region(entry) && !lasting[MCX_ENTRY_GOMP_parallel])
        choose_target(MCX_ENTRY_GOMP_parallel, MCX_DEFAULT_VERSION);
    if (!lasting[entry])
        choose_target(entry, version);
    const bool lazy = import->use == MCX_FOR_PLT && mcx_range_holds(job->object.range, value, 1);
    const bool same = mcx_targets[entry] && (lazy ? would_reach_target(&job->object, version, entry)
                                                  : value == mcx_targets[entry]);
    if (!same || !mcx_import_rebind(&job->object, import, ours))
        job->misses_regions |= mcx_openmp_starts_region(entry);
}

static int bind_object(struct dl_phdr_info *info, size_t size, void *argument)
{
    struct job *job = argument;
    (void)size;
    if (job->old_objects) {
        job->old_objects--;
        return 0;
    }
    job->object = mcx_object_from(info);
    job->misses_regions = false;
    if (!job->at_rest && mcx_object_is_loading(&job->object))
        job->unfinished = true;
    else
        mcx_dynamic_imports(job->object.dynamic, job->object.bias, bind_import, job);
    if (job->misses_regions)
        mcx_lose(MCX_LOSS_PARALLEL);
    return 0;
}

static int count_object(struct dl_phdr_info *info, size_t size, void *count)
{
    (void)info, (void)size;
    ++*(size_t *)count;
    return 0;
}

// As a callback, this has the loader's lock: no object comes or goes, and no other thread binds.
static int bind_new_objects(struct dl_phdr_info *info, size_t size, void *argument)
{
    static unsigned long long loads; // as of the last time that all were bound
    struct job *job = argument;
    (void)size;
    if (loads == info->dlpi_adds)
        return 1;
    for (enum mcx_standin entry = 0; !loads && entry < MCX_ENTRIES; entry++)
        *place_for(standins[entry].name) = (uint8_t)(entry + 1);
    // The loader adds objects at the end of its list.
    dl_iterate_phdr(count_object, &job->old_objects);
    job->old_objects = (size_t)mcx_excess(job->old_objects, info->dlpi_adds - loads);
    dl_iterate_phdr(bind_object, job);
    if (!job->unfinished)
        loads = info->dlpi_adds;
    return 1;
}

void mcx_standins_bind(bool at_rest)
{
    dl_iterate_phdr(bind_new_objects, &(struct job){.at_rest = at_rest});
}

void mcx_standins_expect_deep_binding(void)
{
    deep_binding = true;
}
