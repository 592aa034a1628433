// Finds and runs the self-test's programs, which are built from probe/ and installed with the tool.
// Each prints lines of a name and a number; those with hooks also leave a profile.
#ifndef MCX_CHECK_PROBE_H
#define MCX_CHECK_PROBE_H

#include "tools/check/findings.h"
#include "tools/common/input.h"
#include "tools/common/run.h"

struct probe {
    char output[1024];
    struct run run;
    struct input input; // loaded if run.gmon_path
};

// Dies if the program is not installed. Fails if it goes wrong. Close it either way.
bool probe_run(struct probe *probe, const char *launcher, const char *name, const char *task,
               struct mcx_error *error);
void probe_close(struct probe *probe);

// NaN if it printed no such line, which fails every comparison.
double probe_value(const struct probe *probe, const char *name);

// self_test.c tests this machine: its counter, and the real runtime on work of known length.
void self_test(struct findings *findings, const char *launcher);

// counter.c. `in_use` says whether the runtime chose the counter.
void judge_counter(struct findings *findings, const struct probe *probe, bool in_use);

#endif
