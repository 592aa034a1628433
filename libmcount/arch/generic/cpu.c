// The portable back end. Its hooks are ordinary calls, so there is no state to save. It knows
// nothing of machine code, so it finds no stub, call or signal frame there.
#include "libmcount/arch/arch.h"

const char mcx_stubs[1];

bool mcx_arch_call_libc(void (*function)(void *), void *argument)
{
    function(argument);
    return true;
}

bool mcx_arch_can_redirect(void)
{
    return false;
}

bool mcx_arch_checks_return(uintptr_t return_address)
{
    (void)return_address;
    return false;
}

void mcx_arch_fix_hook_registers(struct mcx_registers *registers, int hook)
{
    (void)registers, (void)hook;
}

bool mcx_arch_inspect_site(struct mcx_site *site, const struct mcx_registers *registers, int hook,
                           bool have_rule)
{
    (void)site, (void)registers, (void)hook, (void)have_rule;
    return false;
}

bool mcx_arch_may_jump_through(const struct mcx_site *site, uintptr_t word)
{
    (void)site, (void)word;
    return false;
}

bool mcx_arch_set_return_address(const struct mcx_callee *callee, uintptr_t *slot,
                                 uintptr_t address)
{
    (void)callee, (void)slot, (void)address;
    return false;
}

bool mcx_arch_may_have_return_gap(const struct mcx_callee *callee, uintptr_t gap)
{
    (void)callee, (void)gap;
    return false;
}

uintptr_t mcx_arch_guess_return_address(const struct mcx_registers *registers, int hook)
{
    (void)registers, (void)hook;
    return 0;
}

uintptr_t mcx_arch_call_target(uintptr_t return_address, uintptr_t lowest)
{
    (void)return_address, (void)lowest;
    return 0;
}

bool mcx_arch_is_signal_return(uintptr_t pc)
{
    (void)pc;
    return false;
}

const void *mcx_arch_signal_context(const struct mcx_registers *registers)
{
    (void)registers;
    return NULL;
}

struct mcx_registers mcx_arch_signal_registers(const void *context)
{
    (void)context;
    return (struct mcx_registers){0, 0, 0, 0};
}
