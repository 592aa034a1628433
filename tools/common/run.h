// Runs the user's program for --run: no shell, its CPU time measured from outside, and the profile
// that it wrote found afterwards.
#ifndef MCX_TOOLS_RUN_H
#define MCX_TOOLS_RUN_H

#include <stdint.h>
#include <sys/types.h>

#include "gmon/error.h"
#include "tools/common/family.h"

struct run {
    const char *program;   // the file that was run
    const char *gmon_path; // the profile that this run wrote, or NULL: an older file never counts
    struct family family;  // that profile and the others of the run, unless glibc wrote it
    pid_t pid;
    int exit_status;          // unless a signal ended it
    int signal;               // or 0
    uint64_t cpu_ns;          // its own, in all threads
    uint64_t children_cpu_ns; // of the processes that it waited for
    uint64_t wall_ns;
};

// `launcher` is split at blanks and put before the command; it may be empty. The program is looked
// for on PATH, then in the current directory. Its standard output goes to the descriptor `output`.
// An interrupt from the terminal ends the program and not the tool, and SIGTERM and SIGHUP are
// passed on. This fails, leaving nothing to free, only if the program could not start.
bool run_program(struct run *run, const char *launcher, char *const command[], int output,
                 struct mcx_error *error);
void run_free(struct run *run);

// Makes a directory, and sends the profiles of later runs there. Ends the tool on failure.
const char *scratch_make(void);
void scratch_remove(const char *path);

#endif
