// Pause, resume and reset, and the lock that keeps them apart from writing.
//
// The hooks run on regardless, and no other thread's counter is ever written: each operation moves
// the counters' bases instead. Usable anywhere but in a hook.
#ifndef MCX_RECORDING_H
#define MCX_RECORDING_H

#include "libmcount/clock.h"

enum mcx_operation { MCX_PAUSE, MCX_RESUME, MCX_RESET };

void mcx_recording_start(void);
void mcx_recording_forked(void);
void mcx_recording_apply(enum mcx_operation operation);

bool mcx_recording_paused(void);

// Whether there has been a pause or a reset.
bool mcx_recording_partial(void);

// Blocks signals too. False if this thread has it already, having crashed while it did.
bool mcx_recording_lock(void);
void mcx_recording_unlock(void);

// The rest need the lock. Each gives what was recorded since the last reset, less pauses.
uint64_t mcx_recorded(const struct mcx_counter *counter);
uint64_t mcx_recorded_calls(const struct mcx_edge *edge);
uint64_t mcx_recorded_ticks(const struct mcx_path *path, const struct mcx_clock_reading *clock);
uint64_t mcx_recorded_sampled_ticks(const struct mcx_state *thread, const struct mcx_path *path,
                                    const struct mcx_clock_reading *clock);
uint64_t mcx_recorded_slowest(const struct mcx_path *path);
uint64_t mcx_recorded_thread_cpu(const struct mcx_state *thread,
                                 const struct mcx_clock_reading *clock);
uint64_t mcx_recorded_cpu(void);
uint64_t mcx_recorded_wall(void);

#endif
