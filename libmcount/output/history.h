// Where each write stands in the process's life. All but reading needs the output lock.
#ifndef MCX_HISTORY_H
#define MCX_HISTORY_H

#include "gmon/profile.h"
#include "libmcount/base/common.h"

struct mcx_history {
    uint64_t id;                                                 // of the latest write
    uint64_t started_at;                                         // nanoseconds since the epoch
    uint64_t started;                                            // the same, on the monotonic clock
    uint64_t family, machine, process, ancestors[MCX_ANCESTORS]; // as in the profile
    uint64_t checkpoints;
    uint64_t checkpoint_ns; // of CPU time, in all
    uint64_t longest_pause_ns;
    struct {
        uint64_t began; // on the monotonic clock
        uint64_t process_cpu_ns;
        uint64_t cost_ns;
        uint32_t changes; // of the recording
    } latest;             // checkpoint
};

extern const struct mcx_history *const mcx_history MCX_HIDDEN;

// At start-up, and in a forked child.
void mcx_history_start(void);

// Fills in a new write's part of the run.
void mcx_history_stamp(struct mcx_run *run);

void mcx_history_begin_checkpoint(void);

// A slice of it has held a thread up for so long, and used so much CPU time.
void mcx_history_note_slice(uint64_t pause_ns, uint64_t cpu_ns);

#endif
