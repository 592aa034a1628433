#include "libmcount/code/modules.h"

#include "libmcount/base/process.h"
#include "libmcount/code/loader.h"
#include "libmcount/code/symbol_table.h"

struct mcx_watch {
    struct mcx_key *key;
    uintptr_t address;
    struct mcx_watch *older;
};

static struct mcx_module executable = {.file = ""};
struct mcx_module *const mcx_executable = &executable;

static struct mcx_module *libraries;
static uint32_t module_count = 1, unloadings;

struct mcx_module *mcx_libraries(void)
{
    return MCX_LOAD(libraries);
}

uint32_t mcx_module_count(void)
{
    return MCX_LOAD(module_count);
}

uint32_t mcx_unloadings(void)
{
    return MCX_LOAD(unloadings);
}

// libc unloads libraries without a word, so each use of one starts by checking that it is there.
// What this thread saw may be long past when it acts. A key retired in error only costs a new
// record, and the library is marked only if no thread has used it meanwhile.
static bool is_loaded(struct mcx_module *module)
{
    const uint32_t seen = MCX_LOAD(module->state);
    if (mcx_contents_are_loaded(&module->contents))
        return true;
    if (seen & MCX_UNLOADED)
        return false;
    MCX_EACH (mcx_watch, watch, MCX_LOAD(module->watches))
        if (MCX_LOAD(module->state) == seen)
            MCX_STORE(watch->key->first, MCX_RETIRED);
    MCX_FETCH_ADD(unloadings, 1);
    MCX_SWAP_IF(module->state, seen, seen | MCX_UNLOADED);
    return false;
}

static void retire_overlapping(const struct mcx_module *arrival)
{
    MCX_EACH (mcx_module, module, mcx_libraries())
        if (module != arrival && module->range.start < arrival->range.end &&
            arrival->range.start < module->range.end && !mcx_module_is_unloaded(module))
            is_loaded(module);
}

// A key brought back in error would take another library's calls. So this is only for a thread that
// keeps the library loaded.
static void note_use(struct mcx_module *module)
{
    const uint32_t seen = MCX_LOAD(module->state);
    if (seen & MCX_UNLOADED) {
        retire_overlapping(module);
        MCX_EACH (mcx_watch, watch, MCX_LOAD(module->watches))
            MCX_STORE(watch->key->first, watch->address);
    }
    MCX_STORE(module->state, (seen | MCX_UNLOADED) + 1);
}

bool mcx_module_watch(struct mcx_module *module, struct mcx_key *key, uintptr_t address)
{
    if (module->contents.permanent)
        return true;
    struct mcx_watch *watch = MCX_NEW(&mcx_process_arena, mcx_watch);
    if (!watch)
        return false;
    *watch = (struct mcx_watch){key, address, NULL};
    MCX_PUSH(module->watches, watch);
    note_use(module);
    return true;
}

// Threads that meet a library together each add it, and all of them use the first.
static struct mcx_module *find_known(uintptr_t address, bool hooked_only)
{
    if (mcx_module_holds(&executable, address))
        return &executable;
    struct mcx_module *found = NULL;
    MCX_EACH (mcx_module, module, mcx_libraries())
        if (mcx_module_holds(module, address) && (module->hooked || !hooked_only) &&
            is_loaded(module))
            found = module;
    return found;
}

static struct mcx_module *find(uintptr_t address, bool may_ask)
{
    struct mcx_module *module = find_known(address, false);
    if (module || !may_ask)
        return module;
    module = mcx_loader_find(address);
    if (!module)
        return NULL;
    retire_overlapping(module);
    module->number = MCX_FETCH_ADD(module_count, 1);
    MCX_PUSH(libraries, module);
    return find_known(address, false);
}

struct mcx_module *mcx_module_at(uintptr_t address)
{
    struct mcx_module *module = find(address, true);
    if (module && mcx_module_is_unloaded(module))
        note_use(module);
    return module;
}

struct mcx_module *mcx_module_at_without_lock(uintptr_t address)
{
    return find(address, !mcx_loader_locks());
}

struct mcx_module *mcx_hooked_module_at(uintptr_t address)
{
    return find_known(address, true);
}

// An emulator's signal trampoline is in no module.
bool mcx_copy_code(void *to, uintptr_t from, size_t size)
{
    const struct mcx_module *module = find_known(from, false);
    if (module && mcx_range_holds(mcx_module_segment(module, from), from, size))
        return mcx_contents_copy(&module->contents, to, from, size);
    return mcx_sys_peek(to, from, size);
}

void mcx_module_note_hook(struct mcx_module *module)
{
    if (module->hooked)
        return;
    module->hooked = true;
    // The runtime's own hooks are those of its calibration.
    if (module != &executable && !mcx_module_holds(module, (uintptr_t)find_known))
        mcx_symbol_table_keep(module, mcx_libraries());
}

void mcx_module_note_anchor(struct mcx_module *module, struct mcx_range code,
                            struct mcx_locator *locator)
{
    module->locator = locator;
    module->anchor = code;
}

void mcx_modules_review(void)
{
    MCX_EACH (mcx_module, module, mcx_libraries())
        if (!mcx_module_is_unloaded(module))
            is_loaded(module);
}

void mcx_modules_start(void)
{
    mcx_loader_start(&executable);
    // The rest can wait until they are met, if meeting them is safe in a signal handler.
    for (const struct link_map *map = _r_debug.r_map; map && mcx_loader_locks(); map = map->l_next)
        mcx_module_at((uintptr_t)map->l_ld);
}
