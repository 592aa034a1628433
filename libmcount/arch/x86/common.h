// Both x86 ports: the inline parts that they share. This folder is no port itself.
#ifndef MCX_X86_COMMON_H
#define MCX_X86_COMMON_H

#include <cpuid.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __i386__
#define MCX_X86(on_i386, on_x86_64) on_i386
#else
#define MCX_X86(on_i386, on_x86_64) on_x86_64
#endif

#define MCX_ARCH_HAS_PG 1
#define MCX_ARCH_HAS_FENTRY 1
#define MCX_ARCH_HAS_COUNTER 1
#define MCX_ARCH_CLOCKSOURCE "tsc"
#define MCX_ARCH_VDSO_CLOCK "__vdso_clock_gettime"
#define MCX_ARCH_PAGE_SIZE 4096
#define MCX_ARCH_SAMPLING_KERNEL 509
#define MCX_ARCH_CALL_PUSHES 1
#define MCX_ARCH_CALL_SIZE 5

static inline uint64_t mcx_arch_counter(void)
{
    return __builtin_ia32_rdtsc();
}

typedef uint8_t mcx_code_unit;

static inline bool mcx_arch_counter_is_invariant(void)
{
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) && edx >> 8 & 1;
}

static inline uintptr_t mcx_arch_plain_address(uintptr_t return_address)
{
    return return_address;
}

#endif
