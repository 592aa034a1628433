// The alternate signal stack that keeps the runtime's handlers off the program's stacks, however
// small. The program is not shown it. Usable from hooks and signal handlers.
#ifndef MCX_ALTSTACK_H
#define MCX_ALTSTACK_H

#include "libmcount/thread.h"

void mcx_altstack_prepare(void);

// Installs one, unless the calling thread has its own. Returns whether a handler has room to run.
bool mcx_altstack_provide(struct mcx_state *thread);

// For a handler: returning from one restores the alternate stack that it began with, so one that
// was installed from inside a handler does not last.
void mcx_altstack_keep(const struct mcx_state *thread, void *context);

#endif
