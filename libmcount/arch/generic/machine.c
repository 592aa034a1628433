// The portable back end. Its hooks are ordinary calls, so there is no state to save. It knows
// nothing of machine code, so it finds no call or signal frame there.
#include "libmcount/arch/arch.h"

void mcx_arch_call_saving_vectors(void (*function)(void *), void *argument, void *area)
{
    (void)area;
    function(argument);
}

void mcx_arch_call_on_stack(void (*function)(void *), void *argument, void *top)
{
    (void)top;
    function(argument);
}

void mcx_arch_switch_stack(void **from, void *to, void (*start)(void))
{
    (void)from, (void)to, (void)start;
    __builtin_trap();
}

bool mcx_arch_can_redirect(void)
{
    return false;
}

bool mcx_arch_set_return_address(struct mcx_manner manner, uintptr_t *slot, uintptr_t address)
{
    (void)manner, (void)slot, (void)address;
    return false;
}

void mcx_arch_fix_hook_registers(struct mcx_registers *registers, int hook)
{
    (void)registers, (void)hook;
}

enum mcx_verdict mcx_arch_inspect(struct mcx_inspection *site)
{
    (void)site;
    return MCX_NEEDS_ITS_RETURN;
}

bool mcx_arch_reads_return_address(const struct mcx_inspection *site)
{
    (void)site;
    return true;
}

bool mcx_arch_may_have_return_gap(struct mcx_range function, bool unwindable, uintptr_t gap)
{
    (void)function, (void)unwindable, (void)gap;
    return false;
}

bool mcx_arch_checks_return(const uint8_t *code, size_t size)
{
    (void)code, (void)size;
    return false;
}

uintptr_t mcx_arch_call_target(const uint8_t *code, uintptr_t return_address)
{
    (void)code, (void)return_address;
    return 0;
}

bool mcx_arch_is_signal_return(uintptr_t pc, mcx_copier *copy_if_mapped)
{
    (void)pc, (void)copy_if_mapped;
    return false;
}

struct mcx_registers mcx_arch_signal_places(const struct mcx_registers *registers,
                                            mcx_copier *copy_if_mapped)
{
    (void)registers, (void)copy_if_mapped;
    return (struct mcx_registers){0, 0, 0, 0};
}

struct mcx_registers mcx_arch_signal_registers(const void *context)
{
    (void)context;
    return (struct mcx_registers){0, 0, 0, 0};
}

bool mcx_arch_finished_call(const void *context, mcx_copier *copy_if_mapped,
                            struct mcx_finished_call *call)
{
    (void)context, (void)copy_if_mapped, (void)call;
    return false;
}

void mcx_arch_repeat_call(void *context, long number)
{
    (void)context, (void)number;
}

bool mcx_arch_patch_call(struct mcx_range segment, uintptr_t pc, struct mcx_range targets,
                         struct mcx_patch *patch)
{
    (void)segment, (void)pc, (void)targets, (void)patch;
    return false;
}

bool mcx_arch_patch_jump(struct mcx_range code, struct mcx_range targets, struct mcx_patch *patch)
{
    (void)code, (void)targets, (void)patch;
    return false;
}
