// C++ names in full, through libstdc++ if it is there, else c++filt, else left as they are.
#ifndef MCX_TOOLS_DEMANGLE_H
#define MCX_TOOLS_DEMANGLE_H

#include <stddef.h>

// Fills `readable` with a string for each raw name, for the caller to free.
void demangle_all(const char *const raw[], char *readable[], size_t count);

// For a few names only: each call may start a process.
char *demangle(const char *raw);

#endif
