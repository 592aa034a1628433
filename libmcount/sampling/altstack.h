// The alternate signal stack that keeps the runtime's handlers off the program's stacks, however
// small. The program is not shown it. Usable from hooks and signal handlers.
#ifndef MCX_ALTSTACK_H
#define MCX_ALTSTACK_H

#include "libmcount/track/thread.h"

void mcx_altstack_prepare(void);

// Installs one, unless the calling thread has its own. Returns whether a handler has room to run.
bool mcx_altstack_provide(struct mcx_thread *thread);

// For a handler that blocks all signals. If it is on another stack, which may be small, the work is
// done on this one.
void mcx_altstack_run(const struct mcx_thread *thread, void (*work)(void *), void *argument);

// Whether a description of the calling thread's alternate stack is of this one.
bool mcx_altstack_is_ours(const struct mcx_thread *thread, const stack_t *stack);

// In a forked child, which has the parent's stack installed.
void mcx_altstack_inherit(struct mcx_thread *thread, const struct mcx_thread *parent);

// For a handler: returning from one restores the alternate stack that it began with, so one that
// was installed from inside a handler does not last.
void mcx_altstack_keep(const struct mcx_thread *thread, void *context);

#endif
