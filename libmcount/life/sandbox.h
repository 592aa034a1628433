// Sees the seccomp filters that the program installs, so that the runtime can keep within them.
#ifndef MCX_SANDBOX_H
#define MCX_SANDBOX_H

#include <stdbool.h>

// Whether a system call with this number and first argument may install a filter.
bool mcx_sandbox_is_request(long number, long first);

// Stands in for libc's syscall, for such a call.
long mcx_sandbox_request(long number, long a, long b, long c, long d, long e);

// Calls `real`, which is libc's prctl or its like.
typedef int mcx_prctl_function(int option, ...);
int mcx_sandbox_prctl(mcx_prctl_function *real, int option, long a, long b, long c, long d);

#endif
