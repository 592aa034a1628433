#include "libmcount/track/unwind_cache.h"

#include "libmcount/code/modules.h"

enum { ENTRIES = 16 };

struct mcx_cached_unwind {
    uintptr_t pc, sp;
    const struct mcx_path *base; // the top frame's
    uint32_t unloadings;         // after another, its addresses may be another library's
    struct mcx_trail trail;
};

static bool is_on_stack(const struct mcx_trail *trail, const struct mcx_registers *registers)
{
    struct mcx_unwinder unwinder = mcx_unwinder_at(registers);
    uintptr_t word;
    for (unsigned i = 0; i < trail->count; i++)
        if (i == MCX_COUNT_OF(trail->steps) ||
            !mcx_cfi_load(&unwinder, trail->steps[i].slot, &word) ||
            mcx_arch_plain_address(word) != trail->steps[i].return_address)
            return false;
    return true;
}

struct mcx_path *mcx_unwind_cache_find(const struct mcx_thread *thread,
                                       const struct mcx_registers *registers)
{
    const struct mcx_unwind_cache *cache = &thread->unwind_cache;
    for (unsigned i = 0; i < mcx_min(cache->taken, ENTRIES); i++) {
        const struct mcx_cached_unwind *entry = &cache->entries[i];
        struct mcx_path *path = MCX_LOAD(entry->trail.path);
        if (path && entry->sp == registers->sp && entry->pc == registers->pc &&
            entry->base == thread->stack.top->path && entry->unloadings == mcx_unloadings() &&
            is_on_stack(&entry->trail, registers))
            return path;
    }
    return NULL;
}

struct mcx_trail *mcx_unwind_cache_take(struct mcx_thread *thread,
                                        const struct mcx_registers *registers)
{
    struct mcx_unwind_cache *cache = MCX_OWN(thread, unwind_cache);
    struct mcx_cached_unwind *entries;
    if (!cache->entries && MCX_NEW_ARRAY(&thread->records.arena, entries, ENTRIES))
        MCX_SWAP_IF(cache->entries, NULL, entries);
    if (!cache->entries)
        return NULL;
    struct mcx_cached_unwind *entry = &cache->entries[MCX_FETCH_ADD(cache->taken, 1) % ENTRIES];
    MCX_STORE(entry->trail.path, NULL);
    MCX_SIGNAL_FENCE();
    entry->pc = registers->pc;
    entry->sp = registers->sp;
    entry->base = thread->stack.top->path;
    entry->unloadings = mcx_unloadings();
    entry->trail.count = 0;
    return &entry->trail;
}
