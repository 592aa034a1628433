// What the tools may take for granted about a profile. Not for the runtime.
//
// In a valid profile there is a module 0, the metric is known, every index and string offset is in
// range, and parents come before their children. These sums fit in 64 bits: all costs (the run's
// overhead and outside, and every self), the threads' overhead and outside, and each column of
// calls, weights, counts, totals and amounts. That the costs add up to the total is not promised.
#ifndef MCX_GMON_VALIDATE_H
#define MCX_GMON_VALIDATE_H

#include "gmon/error.h"
#include "gmon/profile.h"

bool mcx_profile_validate(const struct mcx_profile *profile, struct mcx_error *error);

#endif
