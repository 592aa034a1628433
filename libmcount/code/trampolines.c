#include "libmcount/code/trampolines.h"

#include "libmcount/base/losses.h"
#include "libmcount/code/modules.h"

enum { BUCKETS = 65536 };

// The trampolines' own code reads this.
uintptr_t mcx_trampoline_targets[MCX_TRAMPOLINE_COUNT];

// Chains hold a trampoline's number plus one.
static struct {
    uint32_t function;
    uint32_t older;
} trampolines[MCX_TRAMPOLINE_COUNT];
static uint32_t buckets[BUCKETS];

static uintptr_t first_trampoline(void)
{
    return MCX_ARCH_HAS_PG ? (uintptr_t)mcx_trampolines : 0;
}

static mcx_short_trampoline short_form(uint32_t number)
{
    return (mcx_short_trampoline)(first_trampoline() + (uintptr_t)number * MCX_TRAMPOLINE_SIZE -
                                  mcx_trampoline_origin());
}

static size_t number_of(uintptr_t trampoline)
{
    return (trampoline - first_trampoline()) / MCX_TRAMPOLINE_SIZE;
}

// MCX_TRAMPOLINE_COUNT if none is left.
static uint32_t take_number(bool for_handler)
{
    enum { BOUNDARY = MCX_TRAMPOLINE_COUNT - MCX_HANDLER_TRAMPOLINES };
    static uint32_t next[2] = {0, BOUNDARY + 1};
    const uint32_t end = for_handler ? MCX_TRAMPOLINE_COUNT : BOUNDARY;
    uint32_t number = MCX_LOAD(next[for_handler]) < end ? MCX_FETCH_ADD(next[for_handler], 1) : end;
    return number < end ? number : MCX_TRAMPOLINE_COUNT;
}

// A fiber's first function may have any word for a return address.
static bool checks_return(struct mcx_module *caller, bool running, uintptr_t target)
{
    const size_t size =
        (size_t)mcx_min(MCX_RETURN_CHECK_SIZE, mcx_module_segment(caller, target).end - target);
    const uint8_t *code = mcx_module_code(caller, running, target, size);
    return code && mcx_arch_checks_return(code, size);
}

// An interpreter's personality routine, such as LuaJIT's, finds its state by the CFA, which libgcc
// gets wrong next to a trampoline. Code that is made at run time may do so too, or look up its own
// return addresses.
static MCX_NOINLINE bool would_notice(const struct mcx_module *caller, uintptr_t target)
{
    struct mcx_fde fde;
    if (caller)
        return mcx_fde_find(&caller->unwind, target - 1, &fde) && fde.goes_by_frame;
    return !mcx_arch_is_signal_return(target, mcx_copy_code) &&
           mcx_sys_readable(target & -sizeof(int));
}

// Calls that are near each other are often first made together, and a small program touches few
// pages.
static uint32_t *bucket_for(uintptr_t target, const struct mcx_function *function)
{
    enum { BYTES_PER_BUCKET = 32, BUCKETS_PER_TARGET = 256 };
    return &buckets[(target / BYTES_PER_BUCKET + function->number % BUCKETS_PER_TARGET) % BUCKETS];
}

mcx_short_trampoline mcx_trampoline_for(uintptr_t target, const struct mcx_function *function)
{
    uint32_t *bucket = bucket_for(target, function);
    for (uint32_t next = MCX_LOAD(*bucket); next; next = trampolines[next - 1].older)
        if (trampolines[next - 1].function == function->number &&
            mcx_trampoline_targets[next - 1] == target)
            return short_form(next - 1);

    const bool local = mcx_range_holds(function->module->range, target, 1);
    struct mcx_module *caller = local ? function->module : mcx_module_at(target);
    if (!mcx_arch_can_redirect() || (caller && checks_return(caller, local, target)) ||
        would_notice(caller, target)) {
        mcx_lose(MCX_LOSS_REDIRECTION);
        return 0;
    }
    uint32_t number = take_number(mcx_arch_is_signal_return(target, mcx_copy_code));
    if (number >= MCX_TRAMPOLINE_COUNT) {
        mcx_lose(MCX_LOSS_STUBS);
        return 0;
    }
    mcx_trampoline_targets[number] = target;
    trampolines[number].function = function->number;
    do
        trampolines[number].older = MCX_LOAD(*bucket);
    while (!MCX_SWAP_IF(*bucket, trampolines[number].older, number + 1));
    return short_form(number);
}

uintptr_t mcx_trampoline_target(uintptr_t trampoline)
{
    return mcx_trampoline_targets[number_of(trampoline)];
}

struct mcx_function *mcx_trampoline_function(uintptr_t trampoline)
{
    return mcx_function_numbered(trampolines[number_of(trampoline)].function);
}
