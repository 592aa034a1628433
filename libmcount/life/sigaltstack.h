// Hides the runtime's alternate signal stack from the program, and sees the program's own.
#ifndef MCX_SIGALTSTACK_H
#define MCX_SIGALTSTACK_H

#include <signal.h>

// Calls `real`, which is libc's sigaltstack or its like.
int mcx_sigaltstack(int (*real)(const stack_t *, stack_t *), const stack_t *wanted, stack_t *old);

#endif
