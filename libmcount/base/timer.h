// The timer: the CPU's counter, or the system's monotonic clock where that cannot be trusted.
// Usable anywhere after mcx_timer_start.
#ifndef MCX_TIMER_H
#define MCX_TIMER_H

#include "cpu.h"
#include "libmcount/base/common.h"

// Finds a function in the vDSO, by its dynamic section and load bias.
typedef uintptr_t mcx_finder(const void *dynamic, uintptr_t bias, const char *name);

void mcx_timer_start(mcx_finder *find);
bool mcx_timer_is_counter(void);

// Nanoseconds on the system's monotonic clock.
uint64_t mcx_timer_system(void);

// Nanoseconds since the epoch, with no system call where the vDSO has them. Not for hooks.
uint64_t mcx_timer_of_day(void);

uint64_t mcx_timer_read(void);

// Measures the rate again if the longer run since start-up makes that worthwhile.
void mcx_timer_refine(uint64_t now);

uint64_t mcx_ticks_from_ns(uint64_t ns);
uint64_t mcx_ns_from_ticks(uint64_t ticks);

#endif
