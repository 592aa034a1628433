// Makes a module's gmon.out from a companion, for a profile that the runtime did not write whole.
// Each function gets the same gprof row as in the runtime's file.
#ifndef MCX_TOOLS_GPROF_FILE_H
#define MCX_TOOLS_GPROF_FILE_H

#include <stdio.h>

#include "gmon/carriers.h"
#include "gmon/profile.h"
#include "gmon/sink.h"
#include "tools/common/binary.h"

// Symbols come from `named` if that is the module's build, else from the file that the profile
// names. Returns false if neither is: the file then lacks the time that no function has.
bool gprof_file_write(FILE *out, const struct mcx_profile *profile, size_t module,
                      const struct binary *named);

// Returns what follows gmon.out's name in the name of a module's file.
const char *gprof_file_suffix(const struct mcx_profile *profile, size_t module);

// Errors stay with the stream.
struct mcx_sink stream_sink(FILE *out, uint8_t *buffer, size_t size);

// Returns the gprof row of each function and one more, all empty but the module's. `elf` is NULL if
// the module's file is not to be had. The caller frees the result.
struct mcx_carrier *carriers_of(const struct mcx_profile *profile, size_t module,
                                const struct mcx_elf *elf);

#endif
