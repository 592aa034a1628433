#include "libmcount/hooks/stubs.h"

#include "libmcount/base/losses.h"
#include "libmcount/hooks/table.h"

// Few enough that a small program touches few pages.
enum { BUCKETS = 65536 };

// The stubs' own code reads this.
uintptr_t mcx_stub_targets[MCX_STUB_COUNT];

// Chains hold a stub's number plus one.
static struct {
    uintptr_t function;
    uint32_t older;
} stubs[MCX_STUB_COUNT];
static uint32_t buckets[BUCKETS];

static uintptr_t address_of(uint32_t number)
{
    return (uintptr_t)mcx_stubs + (uintptr_t)number * MCX_STUB_SIZE;
}

static size_t number_of(uintptr_t stub)
{
    return (stub - (uintptr_t)mcx_stubs) / MCX_STUB_SIZE;
}

// MCX_STUB_COUNT if none is left.
static uint32_t take_number(bool for_handler)
{
    enum { BOUNDARY = MCX_STUB_COUNT - MCX_HANDLER_STUBS };
    static uint32_t next[2] = {0, BOUNDARY + 1};
    const uint32_t end = for_handler ? MCX_STUB_COUNT : BOUNDARY;
    uint32_t number = MCX_LOAD(next[for_handler]) < end ? MCX_FETCH_ADD(next[for_handler], 1) : end;
    return number < end ? number : MCX_STUB_COUNT;
}

uintptr_t mcx_stub_for(uintptr_t target, uintptr_t function)
{
    if (!mcx_arch_can_redirect()) {
        mcx_lose(MCX_LOSS_REDIRECTION);
        return 0;
    }
    uint32_t *bucket = &buckets[mcx_hash(mcx_key(function, target)) % BUCKETS];
    for (uint32_t next = MCX_LOAD(*bucket); next; next = stubs[next - 1].older)
        if (mcx_stub_targets[next - 1] == target && stubs[next - 1].function == function)
            return address_of(next - 1);

    if (mcx_arch_checks_return(target)) {
        mcx_lose(MCX_LOSS_REDIRECTION);
        return 0;
    }
    uint32_t number = take_number(mcx_arch_is_signal_return(target));
    if (number >= MCX_STUB_COUNT) {
        mcx_lose(MCX_LOSS_STUBS);
        return 0;
    }
    mcx_stub_targets[number] = target;
    stubs[number].function = function;
    do
        stubs[number].older = MCX_LOAD(*bucket);
    while (!MCX_SWAP_IF(*bucket, stubs[number].older, number + 1));
    return address_of(number);
}

uintptr_t mcx_stub_target(uintptr_t stub)
{
    return mcx_stub_targets[number_of(stub)];
}

uintptr_t mcx_stub_function(uintptr_t stub)
{
    return stubs[number_of(stub)].function;
}
