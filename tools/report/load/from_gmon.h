// Makes a profile out of a bare gmon.out: glibc's, or one of ours that has lost its companion.
#ifndef MCX_REPORT_FROM_GMON_H
#define MCX_REPORT_FROM_GMON_H

#include "gmon/profile.h"
#include "tools/common/input.h"

// The input must have its program. Free the result with mcx_profile_free.
bool profile_from_gmon(struct mcx_profile *profile, const struct input *input,
                       struct mcx_error *error);

// As gprof does, this shares a function's cost among its callers in proportion to their calls.
// Gives a profile that has functions and arcs its paths, all in thread 0. `self` holds each
// function's cost. The paths of a function add up to it exactly.
void guess_paths(struct mcx_profile *profile, const uint64_t self[]);

#endif
