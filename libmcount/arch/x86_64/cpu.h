// x86-64: the inline parts of the port. arch/generic/cpu.h says what each is for.
#ifndef MCX_CPU_H
#define MCX_CPU_H

#include "libmcount/arch/x86/common.h"

#define MCX_ARCH_NEEDS_RESTORER 1
#define MCX_ARCH_DWARF_FP 6
#define MCX_ARCH_DWARF_SP 7
#define MCX_ARCH_DWARF_PC 16

// The compiler then saves just the registers that the function uses.
#define MCX_ARCH_FAST_PATH __attribute__((no_caller_saved_registers))

#define MCX_ARCH_JUMP(target) "endbr64\njmp *" target "@GOTPCREL(%rip)\n"

static inline __attribute__((always_inline)) void mcx_arch_add(uint64_t *place, uint64_t amount)
{
    __asm__ volatile("addq %1, %0" : "+m"(*place) : "er"(amount));
}

static inline uintptr_t mcx_arch_thread_pointer(void)
{
    uintptr_t pointer;
    __asm__("mov %%fs:0, %0" : "=r"(pointer));
    return pointer;
}

static inline long mcx_arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long r10 __asm__("r10") = d;
    register long r8 __asm__("r8") = e;
    register long r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

#endif
