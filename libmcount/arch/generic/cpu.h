// The portable back end: -finstrument-functions only, timed by the system's clock, never sampled.
// It is also the pattern for a port's cpu.h.
#ifndef MCX_CPU_H
#define MCX_CPU_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

// Whether the port has the -pg hooks and the trampolines, and can unwind and sample. If so, it also
// defines the assembly with which the anchor goes to a hook in another module:
// MCX_ARCH_JUMP(target) for an ordinary function, and MCX_ARCH_JUMP_TO_PG_HOOK(target), which loses
// no live register.
#define MCX_ARCH_HAS_PG 0

// Whether compilers have -mfentry.
#define MCX_ARCH_HAS_FENTRY 0

// Whether mcx_arch_counter reads anything, and the kernel's name for that clock source: "" if its
// word on the counter is not needed.
#define MCX_ARCH_HAS_COUNTER 0
#define MCX_ARCH_CLOCKSOURCE ""

// Whether the kernel needs to be told how to return from a signal handler.
#define MCX_ARCH_NEEDS_RESTORER 0

// The vDSO's name for clock_gettime.
#define MCX_ARCH_VDSO_CLOCK "__vdso_clock_gettime"

// The largest that the kernel may use.
#define MCX_ARCH_PAGE_SIZE 65536

// 100 * major + minor of the first kernel whose CPU timers never interrupt a system call.
#define MCX_ARCH_SAMPLING_KERNEL 0

// The numbers of three registers in unwind tables.
#define MCX_ARCH_DWARF_FP (-1)
#define MCX_ARCH_DWARF_SP (-2)
#define MCX_ARCH_DWARF_PC (-3)

// Whether a call pushes its return address, rather than leave it in a register.
#define MCX_ARCH_CALL_PUSHES 0

// The length of a direct call.
#define MCX_ARCH_CALL_SIZE 1

// What light mode changes with one store.
typedef uint8_t mcx_code_unit;

static inline uint64_t mcx_arch_counter(void)
{
    return 0;
}

// Whether the counter keeps its rate through changes of CPU frequency and sleep states.
static inline bool mcx_arch_counter_is_invariant(void)
{
    return false;
}

// An addition that this thread's signal handlers cannot disturb. It need not be atomic otherwise.
static inline __attribute__((always_inline)) void mcx_arch_add(uint64_t *place, uint64_t amount)
{
    __sync_fetch_and_add(place, amount);
}

// What the hooks' assembly adds a locator's offset to, to find mcx_local.
static inline uintptr_t mcx_arch_thread_pointer(void)
{
    return 0;
}

// A saved return address without its signature, on CPUs that sign them.
static inline uintptr_t mcx_arch_plain_address(uintptr_t return_address)
{
    return return_address;
}

// Returns a negative errno value on failure, and leaves errno alone.
static inline long mcx_arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    int saved = errno;
    long result = syscall(number, a, b, c, d, e, f);
    if (result == -1)
        result = -errno;
    errno = saved;
    return result;
}

#endif
