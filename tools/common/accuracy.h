// What casts doubt on a profile. It is judged here, so that the commands agree.
#ifndef MCX_TOOLS_ACCURACY_H
#define MCX_TOOLS_ACCURACY_H

#include <stdbool.h>

#include "gmon/gmon_reader.h"
#include "gmon/profile.h"
#include "tools/common/binary.h"

// Whether the run says how its total was fitted to the CPU time. Release 1.0.0 did not, and other
// metrics are never fitted.
bool records_corrections(const struct mcx_run *run);

// Whether so much of a total could change the picture: over 5% of it, and over 10 ms.
bool is_significant(uint64_t ns, uint64_t total_ns);

// Whether it has -pg functions whose returns went unseen, so that only samples give their times.
bool has_unredirected_functions(const struct mcx_profile *profile);

// Whether its counts and costs could have been made in the time that it records.
bool is_possible(const struct mcx_profile *profile, struct mcx_error *error);

// Whether our runtime wrote the file, even if gprof has summed it since.
bool is_ours(const struct mcx_gmon *gmon);

// Each says whether the profile can be of this build, and if not, why. A stripped file with no
// build id fits anything. The second is for a gmon.out that has no companion.
bool module_fits(const struct mcx_profile *profile, size_t module, const struct binary *binary,
                 struct mcx_error *why);
bool gmon_fits(const struct mcx_gmon *gmon, const struct binary *binary, struct mcx_error *why);

// Whether the file is open and fits. With no build id, a library's must also have its name.
bool is_module_file(const struct binary *binary, const struct mcx_profile *profile, size_t module);

#endif
