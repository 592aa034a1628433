// The system's clocks, in nanoseconds.
#ifndef MCX_TOOLS_CLOCK_H
#define MCX_TOOLS_CLOCK_H

#include <stdint.h>
#include <time.h>

enum { NS_PER_SECOND = 1000000000 };

static inline uint64_t timespec_ns(struct timespec time)
{
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

// 0 if the clock cannot be read.
static inline uint64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? timespec_ns(now) : 0;
}

#endif
