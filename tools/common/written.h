// Finds the profile that a process wrote, by the naming rules of our runtime and of glibc's.
#ifndef MCX_TOOLS_WRITTEN_H
#define MCX_TOOLS_WRITTEN_H

#include <sys/types.h>
#include <time.h>

// A time after that of every file written so far, and no later than that of any written next.
struct timespec written_mark(void);

// The path, for the caller to free, or NULL if no profile has been written since the mark.
char *written_profile(pid_t pid, struct timespec mark);

#endif
