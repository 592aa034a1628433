// Where a profile stands in its process's life. It is judged here, so that the commands agree.
#ifndef MCX_TOOLS_LIFE_H
#define MCX_TOOLS_LIFE_H

#include <stdbool.h>

#include "gmon/profile.h"

enum life {
    LIFE_ENDED,        // the process ended, and wrote this last
    LIFE_EXEC,         // the same, and the process went on as another program
    LIFE_RUNNING,      // a checkpoint or a dump, of a process that is still there
    LIFE_ELSEWHERE,    // the same, written of late where this process cannot look
    LIFE_CUT_SHORT,    // a checkpoint, of a process that is gone
    LIFE_UNKNOWN,      // a checkpoint, written long ago where this process cannot look
    LIFE_WRITE_FAILED, // a checkpoint, of a process that ended and could not replace it
    LIFE_DUMPED,       // a dump, of a process that is gone
    LIFE_WINDOW,
    LIVES
};

enum life life_of_run(const struct mcx_run *run);

static inline enum life life_of(const struct mcx_profile *profile)
{
    return life_of_run(&profile->run);
}

static inline bool life_goes_on(enum life life)
{
    return life == LIFE_RUNNING || life == LIFE_ELSEWHERE;
}

// The process did more than the profile shows, and no later profile is to be expected.
static inline bool life_lacks_end(enum life life)
{
    return life == LIFE_CUT_SHORT || life == LIFE_UNKNOWN || life == LIFE_WRITE_FAILED;
}

// These return interned clauses, in lower case. The second returns NULL unless a later run has
// started and left no profile. The longest pause is 0 if it is not known.
const char *life_describe(const struct mcx_run *run, enum life life);
const char *describe_successor(const struct mcx_run *run);
const char *describe_checkpoints(uint64_t count, uint64_t cpu_ns, uint64_t longest_pause_ns);

// Gives a clause its capital letter and its full stop.
const char *as_sentence(const char *clause);

#endif
