// Tells whether the process that wrote a profile is still there. The runtime and the tools judge
// that alike. Usable anywhere.
//
// A process id is reused, and means another process in each container and on each machine. So a
// process is known by a key that also has its start time, beside a key for the machine.
#ifndef MCX_GMON_PRESENCE_H
#define MCX_GMON_PRESENCE_H

#include <stdbool.h>

#include "gmon/profile.h"

// Reads a small file into a NUL-terminated string. False if there was nothing to read.
typedef bool mcx_text_reader(const char *path, char *text, size_t capacity);

struct mcx_process {
    uint64_t key; // 0 if there is no such process, or only its remains
    uint32_t parent;
};

// A `pid` of 0 is the caller's.
struct mcx_process mcx_process_look_up(mcx_text_reader *read, uint32_t pid);

// The id that the process has in /proc.
static inline uint32_t mcx_process_pid(uint64_t key)
{
    return (uint32_t)(key >> 32);
}

// Stands for this boot of this machine, and for the processes that /proc shows. Never 0.
uint64_t mcx_machine_key(mcx_text_reader *read);

enum mcx_presence {
    MCX_PRESENT,
    MCX_GONE,
    // These two cannot be seen from here, so the age of the profile must tell.
    MCX_ELSEWHERE,
    MCX_SILENT, // for longer than a process that works leaves between checkpoints
};

// `now_ns` is since the epoch.
enum mcx_presence mcx_presence_of(const struct mcx_run *run, mcx_text_reader *read,
                                  uint64_t now_ns);

#endif
