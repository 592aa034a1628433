// Takes pauses and resets out of the counters. No counter is ever written here: each has a base,
// which costs nothing until the first such operation. Usable anywhere but in a hook.
#ifndef MCX_BASELINE_H
#define MCX_BASELINE_H

#include "libmcount/output/counters.h"
#include "libmcount/track/recording.h"

// At start-up, and in a forked child.
void mcx_baseline_start(bool paused);

void mcx_baseline_apply(enum mcx_operation operation);

// The rest need the output lock. Each gives what was recorded since the last reset, less pauses.
uint64_t mcx_recorded(const struct mcx_snapshot *snapshot, enum mcx_column column, uint32_t number);

enum mcx_total { MCX_PROCESS_CPU, MCX_PROCESS_WALL, MCX_PROCESS_STARTUP, MCX_TOTALS };

// In nanoseconds.
uint64_t mcx_recorded_total(enum mcx_total total);

#endif
