// For programs that must be sampled enough, however fast or busy the machine is.
#ifndef SPIN_H
#define SPIN_H

#include <stdlib.h>
#include <time.h>

__attribute__((no_instrument_function)) static inline double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// For STRETCH, see tests/look-twice.
#define FOR_SECONDS(seconds)                                                                       \
    for (double end = cpu_seconds() + (seconds) * (getenv("STRETCH") ? 8 : 1); cpu_seconds() < end;)

// Work that no compiler removes or moves, all on the line that asks for it.
#define SPIN(steps)                                                                                \
    for (volatile long step = 0; step < (steps); step = step + 1) {                                \
    }

#endif
