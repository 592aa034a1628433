// The timer: the CPU's counter, or the system's monotonic clock where that cannot be trusted.
// Usable anywhere after mcx_timer_start.
#ifndef MCX_TIMER_H
#define MCX_TIMER_H

#include <stdbool.h>
#include <stdint.h>

#include "cpu.h"

extern bool mcx_timer_is_counter;

void mcx_timer_start(void);

// Nanoseconds on the system's monotonic clock.
uint64_t mcx_timer_system(void);

static inline uint64_t mcx_timer_read(void)
{
    return mcx_timer_is_counter ? mcx_arch_counter() : mcx_timer_system();
}

// Measures the rate again if the longer run since start-up makes that worthwhile.
void mcx_timer_refine(uint64_t now);

uint64_t mcx_ticks_from_ns(uint64_t ns);
uint64_t mcx_ns_from_ticks(uint64_t ticks);

#endif
