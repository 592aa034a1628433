// Makes a sleep, a poll or a select in parts, so that other work can be done between them. Signals
// are blocked throughout, but inside each part: the kernel lets them in and waits in one step. So
// each ends the wait just as it would have ended the program's own call.
#ifndef MCX_POLLING_H
#define MCX_POLLING_H

#include <signal.h>
#include <sys/select.h>

#include "libmcount/life/standins.h"

enum { MCX_WAIT_WORDS = 6 };

// libc's function. The runtime's own import leads to the stand-in, wherever there is one.
#define MCX_REAL(name)                                                                             \
    (mcx_targets[MCX_ENTRY_##name] ? (__typeof__(&(name)))mcx_targets[MCX_ENTRY_##name] : (name))

struct mcx_polling {
    enum mcx_standin entry;
    const long *words;
    uint64_t end_ns;      // on the monotonic clock, or UINT64_MAX
    const sigset_t *mask; // for the parts
    uint64_t old_mask;
    int old_errno;
    int result; // of the last part
    fd_set sets[3];
};

// False, with nothing done, if the call cannot be made so, or will be over within `least_ns`.
bool mcx_polling_begin(struct mcx_polling *polling, enum mcx_standin entry, const long *words,
                       uint64_t least_ns);

// Waits for a part, of at most `most_ns` unless that is 0. Returns whether the call is over.
bool mcx_polling_wait(struct mcx_polling *polling, uint64_t most_ns);

// Gives the call's result, and leaves errno and its arguments as it would have.
long mcx_polling_end(struct mcx_polling *polling);

#endif
