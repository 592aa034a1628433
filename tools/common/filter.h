// Runs a helper such as addr2line or c++filt over a whole batch of lines, with no shell.
#ifndef MCX_TOOLS_FILTER_H
#define MCX_TOOLS_FILTER_H

#include <stddef.h>

#include "gmon/error.h"

// Feeds `input` to argv[0], found on PATH, and returns all that it printed, for the caller to
// free. Its stderr is discarded. NULL if it could not start, or did not exit with status 0.
char *filter_run(const char *const argv[], const char *input, struct mcx_error *error);

#endif
