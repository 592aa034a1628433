#include "libmcount/code/functions.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/pool.h"
#include "libmcount/base/process.h"
#include "libmcount/code/cfi.h"
#include "libmcount/code/exclusions.h"
#include "libmcount/code/modules.h"

// The second word of a key, after an address.
enum { SITE, PG_FUNCTION, INSTRUMENTED_FUNCTION, INSTRUMENTED_CODE, PLAIN_FUNCTION };

static struct mcx_map map;
static struct mcx_pool functions;
static bool redirecting;

void mcx_functions_set_redirecting(bool redirect)
{
    redirecting = redirect;
}

bool mcx_redirecting(void)
{
    return redirecting;
}

static void *find(uintptr_t address, int kind)
{
    return mcx_map_find(&map, MCX_KEY(address, kind));
}

// Returns the entry that is in the map, which is another thread's if that was quicker.
static void *publish(struct mcx_entry *entry, struct mcx_module *module, uintptr_t address,
                     int kind)
{
    entry->key = MCX_KEY(address, kind);
    return mcx_module_watch(module, &entry->key, address) ? mcx_map_add(&map, entry) : NULL;
}

struct mcx_function *mcx_function_numbered(uint32_t number)
{
    return MCX_AT(functions, mcx_function, number);
}

uint32_t mcx_function_count(void)
{
    return MCX_LOAD(functions.count);
}

struct mcx_function *mcx_function_in(uintptr_t start)
{
    const struct mcx_site *site = find(start, INSTRUMENTED_CODE);
    return site ? site->function : find(start, PG_FUNCTION);
}

static MCX_NOINLINE bool find_code(const struct mcx_module *module, uintptr_t address,
                                   struct mcx_range *code)
{
    struct mcx_fde fde;
    bool described = mcx_fde_find(&module->unwind, address, &fde);
    *code =
        described ? (struct mcx_range){fde.start, fde.end} : (struct mcx_range){address, address};
    return described;
}

uintptr_t mcx_code_start(const struct mcx_module *module, uintptr_t address)
{
    struct mcx_range code;
    return find_code(module, address, &code) ? code.start : 0;
}

struct mcx_function *mcx_function_around(uintptr_t address)
{
    const struct mcx_module *module = mcx_hooked_module_at(address);
    uintptr_t start = module ? mcx_code_start(module, address) : 0;
    return start ? mcx_function_in(start) : NULL;
}

static struct mcx_function *function_with(struct mcx_module *module, struct mcx_range code,
                                          int kind)
{
    struct mcx_function *function = find(code.start, kind);
    if (function)
        return function;
    uint32_t number;
    function = MCX_ADD(functions, &mcx_process_arena, mcx_function, &number);
    if (!function)
        return NULL;
    function->number = number;
    function->code = code;
    function->module = module;
    function->instrumented = kind == INSTRUMENTED_FUNCTION;
    function->plain = kind == PLAIN_FUNCTION;
    if (kind == PG_FUNCTION && find(code.start, INSTRUMENTED_CODE))
        mcx_set_timing(&function->treatment, MCX_SUPERSEDED);
    else if (mcx_is_excluded(module, code.start))
        mcx_set_timing(&function->treatment, MCX_NEVER_TIMED);
    return publish(&function->entry, module, code.start, kind);
}

struct mcx_function *mcx_function_for(uintptr_t address, bool instrumented)
{
    struct mcx_function *function =
        find(address, instrumented ? INSTRUMENTED_FUNCTION : PG_FUNCTION);
    struct mcx_module *module = function ? NULL : mcx_module_at(address);
    if (!module)
        return function;
    struct mcx_range code;
    find_code(module, address, &code);
    return function_with(module, instrumented ? (struct mcx_range){address, code.end} : code,
                         instrumented ? INSTRUMENTED_FUNCTION : PG_FUNCTION);
}

struct mcx_function *mcx_plain_function_for(struct mcx_module *module, uintptr_t address)
{
    struct mcx_range code;
    return find_code(module, address, &code) ? function_with(module, code, PLAIN_FUNCTION) : NULL;
}

const struct mcx_function *mcx_supersede_pg(uintptr_t start)
{
    struct mcx_function *function = find(start, PG_FUNCTION);
    if (function)
        mcx_set_timing(&function->treatment, MCX_SUPERSEDED);
    return function;
}

bool mcx_function_learn_gap(struct mcx_function *function, uintptr_t gap)
{
    if (!mcx_arch_may_have_return_gap(function->code, function->unwindable, gap))
        return false;
    function->manner.gap = (uint32_t)gap;
    return true;
}

// Other code is a clone of the function, or has no hooks of its own and has inlined it. A clone is
// of much the same size.
static bool is_own_code(const struct mcx_site *site)
{
    const struct mcx_range own = site->function->code;
    struct mcx_range code;
    find_code(site->module, site->code_start, &code);
    return code.start == own.start || code.end - code.start <= (own.end - own.start) * 3 / 2;
}

// Only the first hook in a piece of machine code can be its own. The rest are those of inlined
// functions.
static void note_instrumented_code(const struct mcx_site *site)
{
    if (!site->code_start || find(site->code_start, INSTRUMENTED_CODE))
        return;
    struct mcx_site *first = MCX_NEW(&mcx_process_arena, mcx_site);
    if (!first)
        return;
    first->function = is_own_code(site) ? site->function : NULL;
    publish(&first->entry, site->module, site->code_start, INSTRUMENTED_CODE);
    mcx_supersede_pg(site->code_start);
}

static bool rule_at(const struct mcx_inspection *inspection, uintptr_t pc,
                    struct mcx_slot_rule *rule)
{
    const struct mcx_module *module = inspection->module;
    struct mcx_frame_facts facts = {.gap = 0};
    const bool found = mcx_cfi_slot_rule(&module->unwind, pc, &facts);
    *rule = facts.rule;
    return found;
}

static struct mcx_inspection inspection_of(const struct mcx_site *site,
                                           const struct mcx_registers *registers, int hook)
{
    return (struct mcx_inspection){.registers = registers,
                                   .hook = hook,
                                   .function = site->function->code,
                                   .segment = mcx_module_segment(site->module, registers->pc - 1),
                                   .rule_at = rule_at,
                                   .module = site->module,
                                   .rule = site->rule,
                                   .manner = site->function->manner};
}

static MCX_NOINLINE void inspect_pg_site(struct mcx_site *site,
                                         const struct mcx_registers *registers, int hook,
                                         bool have_rule)
{
    struct mcx_function *function = site->function;
    const uintptr_t slot = mcx_usual_slot(registers, hook);
    struct mcx_inspection inspection = inspection_of(site, registers, hook);
    inspection.have_rule = have_rule;
    inspection.usual_slot_is_mapped =
        have_rule || (slot >= registers->sp && mcx_sys_readable(slot));
    const enum mcx_verdict verdict = mcx_arch_inspect(&inspection);
    site->rule = inspection.rule;
    site->usual = inspection.usual;
    if (registers->pc - function->code.start <= UINT16_MAX)
        function->hook_offset = (uint16_t)(registers->pc - function->code.start);
    function->manner.signing = inspection.manner.signing;
    // Where nothing is redirected, samples give each function its own time.
    if (!redirecting)
        return;
    if (verdict == MCX_GUARDS_ITS_RETURN)
        mcx_lose(MCX_LOSS_REDIRECTION);
    if (verdict != MCX_MAY_REDIRECT)
        mcx_set_timing(&function->treatment, MCX_NEVER_TIMED);
}

static MCX_NOINLINE void vet(struct mcx_site *site, const struct mcx_registers *registers, int hook)
{
    const struct mcx_inspection inspection = inspection_of(site, registers, hook);
    if (mcx_arch_reads_return_address(&inspection))
        mcx_set_timing(&site->function->treatment, MCX_NEVER_TIMED);
    MCX_STORE(site->vetted, true);
}

bool mcx_site_may_redirect(const struct mcx_site *site, const struct mcx_registers *registers,
                           int hook)
{
    if (redirecting && !mcx_is_never_timed(site->function) && !MCX_LOAD(site->vetted))
        vet((struct mcx_site *)site, registers, hook);
    return redirecting && !mcx_is_never_timed(site->function);
}

static MCX_NOINLINE struct mcx_site *new_site(struct mcx_module *module, struct mcx_range code,
                                              bool instrumented, uintptr_t address)
{
    struct mcx_function *function =
        instrumented ? mcx_function_for(address, true) : function_with(module, code, PG_FUNCTION);
    struct mcx_site *site = function ? MCX_NEW(&mcx_process_arena, mcx_site) : NULL;
    if (!site)
        return NULL;
    mcx_module_note_hook(module);
    site->function = function;
    site->module = module;
    site->code_start = code.end > code.start ? code.start : 0;
    return site;
}

static MCX_NOINLINE const struct mcx_site *add_site(const struct mcx_registers *registers, int hook,
                                                    uintptr_t address)
{
    const uintptr_t call = registers->pc - 1;
    // Meeting a library that has been loaded again brings its sites back.
    struct mcx_module *module = mcx_module_at(call);
    struct mcx_site *site = module ? find(registers->pc, SITE) : NULL;
    if (site || !module)
        return site;
    struct mcx_frame_facts facts;
    const bool have_rule = mcx_cfi_slot_rule(&module->unwind, call, &facts);
    site = new_site(module, facts.code, hook == MCX_HOOK_INSTRUMENT, address);
    if (!site)
        return NULL;
    struct mcx_function *function = site->function;
    site->rule = have_rule ? facts.rule : (struct mcx_slot_rule){0, MCX_SLOT_FROM_SP};
    if (have_rule)
        function->unwindable = true;
    function->frame_size =
        hook == MCX_HOOK_FENTRY ? MCX_UNKNOWN_FRAME : (uint32_t)(registers->fp - registers->sp);
    if (!MCX_ARCH_CALL_PUSHES && have_rule && site->code_start == function->code.start)
        function->manner.gap = facts.gap;

    if (hook == MCX_HOOK_INSTRUMENT)
        note_instrumented_code(site);
    else
        inspect_pg_site(site, registers, hook, have_rule);
    return publish(&site->entry, site->module, registers->pc, SITE);
}

const struct mcx_site *mcx_site_for(const struct mcx_registers *registers, int hook,
                                    uintptr_t address)
{
    const struct mcx_site *site = find(registers->pc, SITE);
    return site ? site : add_site(registers, hook, address);
}
