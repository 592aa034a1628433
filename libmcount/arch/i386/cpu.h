// i386: the inline parts of the port. arch/generic/cpu.h says what each is for.
#ifndef MCX_CPU_H
#define MCX_CPU_H

#include "libmcount/arch/x86/common.h"

#define MCX_ARCH_NEEDS_RESTORER 0
#define MCX_ARCH_DWARF_FP 5
#define MCX_ARCH_DWARF_SP 4
#define MCX_ARCH_DWARF_PC 8

// Finding the GOT takes a register, so the -pg hooks are entered with %eax already pushed.
#define MCX_ARCH_JUMP_BY_EAX(target)                                                               \
    "call 1f\n"                                                                                    \
    "1: .cfi_adjust_cfa_offset 4\n"                                                                \
    "pop %eax\n"                                                                                   \
    "2: .cfi_adjust_cfa_offset -4\n"                                                               \
    "add $_GLOBAL_OFFSET_TABLE_ + (2b - 1b), %eax\n"                                               \
    "jmp *" target "@GOT(%eax)\n"
#define MCX_ARCH_FAST_PATH __attribute__((regparm(2)))

#define MCX_ARCH_JUMP(target) "endbr32\n" MCX_ARCH_JUMP_BY_EAX(target)
#define MCX_ARCH_JUMP_TO_PG_HOOK(target)                                                           \
    "endbr32\npush %eax\n.cfi_adjust_cfa_offset 4\n" MCX_ARCH_JUMP_BY_EAX(target)

// A handler's own addition may come between the two halves, and the sum is still right. But a
// reader there would miss a carry, so the rare addition that has one is made in a single step.
static inline __attribute__((always_inline)) void mcx_arch_add(uint64_t *place, uint64_t amount)
{
    if (__builtin_expect(amount > UINT32_MAX - (uint32_t)*place, 0))
        __sync_fetch_and_add(place, amount);
    else
        __asm__ volatile("addl %1, (%2)\n\tadcl $0, 4(%2)"
                         : "+m"(*place)
                         : "ri"((uint32_t)amount), "r"(place));
}

static inline uintptr_t mcx_arch_thread_pointer(void)
{
    uintptr_t pointer;
    __asm__("mov %%gs:0, %0" : "=r"(pointer));
    return pointer;
}

// In cpu.inc, as it needs every register.
long mcx_arch_syscall(long number, long a, long b, long c, long d, long e, long f)
    __attribute__((visibility("hidden")));

#endif
