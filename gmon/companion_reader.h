// Reads a companion file into the profile model. Not for the runtime.
#ifndef MCX_GMON_COMPANION_READER_H
#define MCX_GMON_COMPANION_READER_H

#include "gmon/error.h"
#include "gmon/profile.h"

// The result has passed mcx_profile_validate, and owns its memory. A failure leaves nothing to
// free.
bool mcx_companion_read(struct mcx_profile *profile, const void *bytes, size_t size,
                        struct mcx_error *error);

// The same, but quicker: the result has only the run, the strings and the modules.
bool mcx_companion_read_head(struct mcx_profile *profile, const void *bytes, size_t size,
                             struct mcx_error *error);

void mcx_profile_free(struct mcx_profile *profile);

#endif
