// Light mode: which functions lose their hooks, and when. Usable from hooks.
#ifndef MCX_LIGHT_H
#define MCX_LIGHT_H

#include "libmcount/track/thread.h"

// For a call that the hook records all the same, after `calls` counted ones from the same place.
void mcx_light_review(const struct mcx_stats *stats, const struct mcx_site *site, uintptr_t pc,
                      uint64_t calls);

// For an instrumented function's hook, which returns to `pc`. Returns whether the function is
// unhooked. Unless `called`, the function has jumped to the hook.
bool mcx_light_drop_hook(struct mcx_function *function, uintptr_t pc, bool called);

// Once recording has been resumed.
void mcx_light_resume(void);

#endif
