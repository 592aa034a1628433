// Writes the profile however the program ends: after the last destructor, on _exit and quick_exit,
// before exec, when a sanitizer ends it, and on the signal that asks for a dump.
#ifndef MCX_ENDINGS_H
#define MCX_ENDINGS_H

#include <stdbool.h>

void mcx_endings_start(void);

// Whether a sanitizer's runtime is in the process.
bool mcx_has_sanitizer(void);

// False in a child that has done too little since the fork to be worth a profile.
bool mcx_deserves_profile(void);

void mcx_before_exit(void);
void mcx_before_exec(void);

// From a constructor of the executable's: lets mcx_exit_has_begun tell.
void mcx_endings_watch_exit(void);
bool mcx_exit_has_begun(void);

#endif
