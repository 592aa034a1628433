// The seccomp filters that the program has installed. The runtime runs them on each of its own
// system calls first, and goes without any that they would punish. Usable anywhere.
#ifndef MCX_SECCOMP_H
#define MCX_SECCOMP_H

#include <linux/filter.h>

#include "libmcount/base/common.h"

struct mcx_filter {
    struct mcx_filter *older;
    bool withdrawn;
    size_t length;
    struct sock_filter code[];
};

// All threads obey a filter, whichever it was meant for, unless the kernel turns it down.
void mcx_seccomp_obey(struct mcx_filter *filter);
void mcx_seccomp_withdraw(struct mcx_filter *filter);

// Whether the filter lets this call be made, and whether it lets a signal handler return.
bool mcx_seccomp_allows(const struct mcx_filter *filter, long number, const long arguments[6]);
bool mcx_seccomp_allows_signals(const struct mcx_filter *filter);

// Whether any filter that is obeyed forbids the call.
bool mcx_seccomp_forbids(long number, const long arguments[6]);

#endif
