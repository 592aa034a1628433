// aarch64: the inline parts of the port. arch/generic/cpu.h says what each is for.
#ifndef MCX_CPU_H
#define MCX_CPU_H

#include <stdbool.h>
#include <stdint.h>

#define MCX_ARCH_HAS_PG 1
#define MCX_ARCH_HAS_FENTRY 0
#define MCX_ARCH_HAS_COUNTER 1
#define MCX_ARCH_NEEDS_RESTORER 0
// Where the counter is faulty, the kernel traps each reading and corrects it.
#define MCX_ARCH_CLOCKSOURCE ""
#define MCX_ARCH_VDSO_CLOCK "__kernel_clock_gettime"
#define MCX_ARCH_PAGE_SIZE 65536
#define MCX_ARCH_SAMPLING_KERNEL 516
#define MCX_ARCH_DWARF_FP 29
#define MCX_ARCH_DWARF_SP 31
#define MCX_ARCH_DWARF_PC 32
#define MCX_ARCH_CALL_PUSHES 0
#define MCX_ARCH_CALL_SIZE 4

// clang's __builtin_dwarf_cfa gives the frame pointer here.
#ifdef __clang__
#define MCX_ARCH_CFA __builtin_sponentry
#endif

typedef uint32_t mcx_code_unit;

// Starts with `bti c`. Light mode sends jumps to the `ret` instead.
#define MCX_ARCH_JUMP(target)                                                                      \
    "hint 34\n"                                                                                    \
    "adrp x16, :got:" target "\n"                                                                  \
    "ldr x16, [x16, :got_lo12:" target "]\n"                                                       \
    "br x16\n"                                                                                     \
    "ret\n"
#define MCX_ARCH_JUMP_TO_PG_HOOK MCX_ARCH_JUMP

static inline uint64_t mcx_arch_counter(void)
{
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

static inline bool mcx_arch_counter_is_invariant(void)
{
    return true;
}

static inline __attribute__((always_inline)) void mcx_arch_add(uint64_t *place, uint64_t amount)
{
    __atomic_fetch_add(place, amount, __ATOMIC_RELAXED);
}

static inline uintptr_t mcx_arch_thread_pointer(void)
{
    return (uintptr_t)__builtin_thread_pointer();
}

// xpaclri, which does nothing on a CPU that cannot sign.
static inline uintptr_t mcx_arch_plain_address(uintptr_t return_address)
{
    __asm__("mov x30, %0\n\thint 7\n\tmov %0, x30" : "+r"(return_address) : : "x30");
    return return_address;
}

static inline long mcx_arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long x8 __asm__("x8") = number;
    register long x0 __asm__("x0") = a;
    register long x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d;
    register long x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = f;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
}

#endif
