// Writes a profile as a companion file. Usable anywhere.
#ifndef MCX_GMON_COMPANION_WRITER_H
#define MCX_GMON_COMPANION_WRITER_H

#include "gmon/profile.h"
#include "gmon/sink.h"

// The caller flushes the sink, which holds any error.
void mcx_companion_write(struct mcx_sink *sink, const struct mcx_profile *profile);

#endif
