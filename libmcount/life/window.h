// Lets mcountx-report --window record a run that was started paused. The tool creates an empty file
// beside the profile, named for the run, and dates it to the window's end. Usable at a pulse.
#ifndef MCX_WINDOW_H
#define MCX_WINDOW_H

#include <stdbool.h>

// Resumes or pauses, if the file says so. Returns whether a window has just closed.
bool mcx_window_follow(void);

#endif
