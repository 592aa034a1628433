// Writes a profile as the runtime does: gmon.out, the companion, and a file for each library.
#ifndef MCX_REPORT_SAVE_H
#define MCX_REPORT_SAVE_H

#include <stdbool.h>

#include "gmon/profile.h"
#include "tools/report/options.h"

// Profiles in memory, one for each process.
struct taken {
    TABLE(struct mcx_profile) profiles;
    TABLE(const char *) names; // of the files that they came from
};

// Leaves `profile` empty.
void taken_add(struct taken *taken, struct mcx_profile *profile, const char *name);
void taken_free(struct taken *taken);

// Whether saving as `name` puts each profile back under its own name.
bool is_mending(const char *name);

// Ends the tool if saving as `name` would replace something other than a profile, or the profile
// `source`, which may be NULL.
void save_check(const char *name, const char *source);

// The busiest gets `name`, and each other one adds its process id. `program` may be NULL. Ends the
// tool on failure.
void save_profiles(const struct taken *taken, const char *name, const char *program);

// window.c makes in memory the profiles that --window, --since, --pid or --save asks for.
bool needs_taking(const struct options *options);

// Also saves them, if that was asked for. Ends the tool on failure.
void take_profiles(struct taken *taken, const struct options *options);

#endif
