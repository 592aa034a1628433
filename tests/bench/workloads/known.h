/*
 * What the workloads with a known split share. Each passes one value through every step of its
 * work, so the processor cannot overlap two steps, and time is proportional to their number.
 */
#ifndef BENCH_KNOWN_H
#define BENCH_KNOWN_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* External linkage keeps the compiler from cloning these for their arguments. */
#define MEASURED __attribute__((noinline))
#define INVISIBLE static inline __attribute__((always_inline, no_instrument_function))

/* A step takes about a nanosecond. */
INVISIBLE uint64_t work(uint64_t value, long steps)
{
    for (long i = 0; i < steps; i++) {
        value = value * value + 1;
        __asm__ volatile("" : "+r"(value));
    }
    return value;
}

INVISIBLE long rounds_from(int argc, char **argv)
{
    return argc > 1 ? strtol(argv[1], NULL, 10) : 1;
}

INVISIBLE int print_result(uint64_t value)
{
    return printf("%llu\n", (unsigned long long)value) < 0;
}

#endif
