// Finds which profiles are of one run. Not for the runtime.
//
// A forked child has its parent's `family`, and so have the ranks of a job that its launcher names.
// Nothing can be handed across an exec without the program seeing it, so the rest is joined here:
// a process with its programs before and after an exec, and with its ancestors, and the ranks of a
// nameless job whose lives overlap.
#ifndef MCX_GMON_KIN_H
#define MCX_GMON_KIN_H

#include <stdbool.h>

#include "gmon/profile.h"

// Gives all of a run's profiles the `family` of the one that started first. Those from earlier
// releases keep their 0. False if memory ran out.
bool mcx_runs_join(struct mcx_run *const *runs, size_t count);

#endif
