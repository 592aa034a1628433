#include "libmcount/hooks/sites.h"

#include "libmcount/hooks/exclusions.h"
#include "libmcount/hooks/loader_calls.h"
#include "libmcount/hooks/review.h"
#include "libmcount/modules.h"
#include "libmcount/unwind/cfi.h"

static void *find(const struct mcx_state *thread, uintptr_t kind, uintptr_t address)
{
    return mcx_table_find(thread->table, mcx_key(kind, address));
}

struct mcx_callee *mcx_callee_in(const struct mcx_state *thread, uintptr_t start)
{
    const struct mcx_site *site = find(thread, MCX_KEY_INSTRUMENTED_CODE, start);
    return site ? site->callee : find(thread, MCX_KEY_PG_FUNCTION, start);
}

// Returns 0, with `*end` left alone, if the code has no unwind table.
static MCX_NOINLINE uintptr_t code_start(const struct mcx_image *module, uintptr_t address,
                                         uintptr_t *end)
{
    struct mcx_fde fde;
    if (!mcx_fde_find(&module->unwind, address, &fde))
        return 0;
    *end = fde.end;
    return fde.start;
}

struct mcx_callee *mcx_callee_for(struct mcx_state *thread, uintptr_t address, bool instrumented)
{
    uintptr_t kind = instrumented ? MCX_KEY_INSTRUMENT_FUNCTION : MCX_KEY_PG_FUNCTION;
    struct mcx_callee *callee = find(thread, kind, address);
    struct mcx_image *module = callee ? NULL : mcx_module_at(address);
    if (!module)
        return callee;

    uintptr_t end = address;
    uintptr_t start = code_start(module, address, &end);
    if (!start || instrumented)
        start = address;
    callee = find(thread, kind, start);
    if (callee)
        return callee;
    callee = MCX_NEW_RECORD(thread, mcx_callee);
    if (!callee)
        return NULL;
    callee->instrumented = instrumented ? address : 0;
    callee->start = start;
    callee->end = end;
    callee->module = module;
    callee->untimed = mcx_is_excluded(module, start);
    callee->superseded = !instrumented && find(thread, MCX_KEY_INSTRUMENTED_CODE, start);
    mcx_review_open(thread, callee);
    MCX_PUSH(thread->callees, callee);
    mcx_table_add(thread, &callee->node, mcx_key(kind, start));
    return callee;
}

struct mcx_callee *mcx_callee_adopt(struct mcx_state *thread, uintptr_t start)
{
    // Code with no hooks is looked for in vain, by every sample.
    enum { MOST_THREADS = 128 };
    const struct mcx_state *other = MCX_LOAD(mcx_threads);
    for (int i = 0; other && i < MOST_THREADS; i++, other = other->older) {
        const struct mcx_callee *known = mcx_callee_in(other, start);
        if (known)
            return mcx_callee_for(thread, known->start, known->instrumented);
    }
    return NULL;
}

struct mcx_callee *mcx_host_at(struct mcx_state *thread, uintptr_t address)
{
    const struct mcx_image *module = mcx_hooked_module_at(address);
    uintptr_t end;
    uintptr_t start = module ? code_start(module, address, &end) : 0;
    if (!start)
        return NULL;
    struct mcx_callee *callee = mcx_callee_in(thread, start);
    return callee ? callee : mcx_callee_adopt(thread, start);
}

void mcx_supersede_pg(struct mcx_state *thread, uintptr_t start)
{
    struct mcx_callee *callee = find(thread, MCX_KEY_PG_FUNCTION, start);
    if (callee) {
        callee->superseded = true;
        callee->fuel = 0;
    }
}

static void publish(struct mcx_state *thread, struct mcx_site *site, uint64_t key)
{
    MCX_PUSH(thread->sites, site);
    mcx_table_add(thread, &site->node, key);
}

// The first hook in a piece of machine code is that of its own function, or of the original if it
// is a clone. The rest are those of inlined functions.
static void note_instrumented_code(struct mcx_state *thread, const struct mcx_site *site)
{
    if (!site->code_start || find(thread, MCX_KEY_INSTRUMENTED_CODE, site->code_start))
        return;
    struct mcx_site *first = MCX_NEW_RECORD(thread, mcx_site);
    if (!first)
        return;
    first->callee = site->callee;
    first->module = site->module;
    publish(thread, first, mcx_key(MCX_KEY_INSTRUMENTED_CODE, site->code_start));
    mcx_supersede_pg(thread, site->code_start);
}

static MCX_NOINLINE struct mcx_site *add_site(struct mcx_state *thread,
                                              const struct mcx_registers *registers, int hook,
                                              uintptr_t function)
{
    uintptr_t call = registers->pc - 1;
    bool instrumented = hook == MCX_HOOK_INSTRUMENT;
    struct mcx_image *module = mcx_module_at(call);
    struct mcx_callee *callee =
        mcx_callee_for(thread, instrumented ? function : call, instrumented);
    struct mcx_site *site = module && callee ? MCX_NEW_RECORD(thread, mcx_site) : NULL;
    if (!site)
        return NULL;
    uintptr_t end;
    module->hooked = true;
    site->pc = registers->pc;
    site->callee = callee;
    site->module = module;
    site->code_start = code_start(module, call, &end);
    bool have_rule = mcx_cfi_slot_rule(module, call, &site->rule);
    if (!have_rule)
        site->rule = (struct mcx_slot_rule){0, MCX_SLOT_FROM_SP};
    callee->unwindable |= have_rule;
    callee->frame_size = registers->fp - registers->sp;
    if (!MCX_ARCH_CALL_PUSHES && have_rule && site->code_start == callee->start)
        callee->return_gap = mcx_cfi_return_gap(module, call);

    if (instrumented)
        note_instrumented_code(thread, site);
    else if (!mcx_arch_inspect_site(site, registers, hook, have_rule) ||
             mcx_may_jump_to_loader(site))
        callee->untimed = true;
    publish(thread, site, mcx_key(MCX_KEY_SITE, registers->pc));
    return site;
}

struct mcx_site *mcx_site_for(struct mcx_state *thread, const struct mcx_registers *registers,
                              int hook, uintptr_t function)
{
    struct mcx_site *site = find(thread, MCX_KEY_SITE, registers->pc);
    return site ? site : add_site(thread, registers, hook, function);
}
