// Small things that the whole runtime uses: atomics, integer arithmetic and symbol attributes.
#ifndef MCX_COMMON_H
#define MCX_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "gmon/portion.h"

#define MCX_EXPORT __attribute__((visibility("default")))

// For libc's names, which a program may define too.
#define MCX_EXPORT_WEAK __attribute__((visibility("default"), weak))

// Keeps a rare path's locals off the stack of a common one.
#define MCX_NOINLINE __attribute__((noinline))

#define MCX_INLINE static inline __attribute__((always_inline))
#define MCX_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define MCX_HIDDEN __attribute__((visibility("hidden")))

enum { MCX_SMALLEST_PAGE = 4096 };

#define MCX_COUNT_OF(array) (sizeof(array) / sizeof(__typeof__(*(array))))

#define MCX_LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define MCX_STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#define MCX_FETCH_ADD(place, amount) __sync_fetch_and_add(&(place), amount)
#define MCX_SWAP_IF(place, expected, value) __sync_bool_compare_and_swap(&(place), expected, value)

// On a 32-bit CPU, a compiler that may use no vector register leaves the usual load to libatomic.
// Only a change of the upper half makes it try again, as the lower may never stand still.
static inline uint64_t mcx_load_64(const volatile uint64_t *place)
{
    uint64_t value = *place;
    while (sizeof(long) < sizeof *place) {
        const uint64_t before = value;
        value = *place;
        if ((before ^ *place) >> 32 == 0)
            break;
    }
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return value;
}

// Keeps memory accesses in order, as this thread's signal handlers see them.
#define MCX_SIGNAL_FENCE() __atomic_signal_fence(__ATOMIC_SEQ_CST)

// Puts a finished item at the head of a list that is linked by `older`. Lists only ever grow.
#define MCX_PUSH(head, item)                                                                       \
    do                                                                                             \
        (item)->older = MCX_LOAD(head);                                                            \
    while (!MCX_SWAP_IF(head, (item)->older, item))

// NOLINTNEXTLINE(bugprone-macro-parentheses): `item` is a name being declared
#define MCX_EACH(type, item, head) for (struct type *item = (head); item; (item) = (item)->older)

static inline uint64_t mcx_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t mcx_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

// a - b, but never below zero.
static inline uint64_t mcx_excess(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

static inline int mcx_compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static inline uint64_t mcx_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

static inline uint64_t mcx_hash_bytes(const char *bytes, size_t size)
{
    uint64_t hash = size;
    for (size_t i = 0; i < size; i++)
        hash = mcx_mix(hash, (uint8_t)bytes[i]);
    return hash;
}

#endif
