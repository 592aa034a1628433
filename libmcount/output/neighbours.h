// The files whose names start with a profile's own. Needs the output lock.
#ifndef MCX_NEIGHBOURS_H
#define MCX_NEIGHBOURS_H

#include <stdbool.h>

#include "gmon/profile.h"

// Calls `visit` for each file whose name is `name` and a suffix that starts with a dot.
typedef void mcx_neighbour_visitor(const char *name, const char *suffix, const void *argument);
void mcx_each_neighbour(const char *name, mcx_neighbour_visitor *visit, const void *argument);

// Gives a run's files its process id as a suffix. `name` is that of its executable's file. False if
// its companion is still there.
bool mcx_move_aside(const char *name, const struct mcx_run *run);

#endif
