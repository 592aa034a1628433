// Recognises the tools in the process that walk frame pointers, and so would find trampolines in
// place of callers. For start-up.
#ifndef MCX_WALKERS_H
#define MCX_WALKERS_H

#include <stdbool.h>

// Whether there is a sanitizer, or an allocator whose profiler is switched on.
bool mcx_frame_pointers_are_walked(void);

#endif
