// The names of a profile's files.
#ifndef MCX_NAMING_H
#define MCX_NAMING_H

#include <linux/limits.h>

#include "gmon/profile.h"
#include "libmcount/base/message.h"

// Notes the directory that the program starts in.
void mcx_naming_start(void);

// Puts the current directory in that one's place.
void mcx_naming_note_directory(void);

// What a relative name starts from.
enum mcx_directory { MCX_FIRST_DIRECTORY, MCX_CURRENT_DIRECTORY };

// Adds the name of the executable's file. Each further choice is for when the one before is another
// run's. Returns whether it has the process id in it.
bool mcx_name_profile(struct mcx_text *name, enum mcx_directory directory, unsigned choice);

// Adds what sets a run with that process id apart: the first choice is the id alone.
void mcx_name_process(struct mcx_text *name, uint64_t pid, unsigned choice);

// Adds what sets a library's file apart.
void mcx_name_library(struct mcx_text *name, const struct mcx_profile *profile, size_t module);

// Puts the two together in `buffer`, and returns that. It is empty if they do not fit.
const char *mcx_join(char buffer[PATH_MAX], const char *name, const char *suffix);

// For a second runtime in one process, which leaves the plain name to the first.
void mcx_naming_set_apart(void);

// Whether the profile goes to something like /dev/null, which takes the executable's file alone.
bool mcx_output_is_device(void);

#endif
