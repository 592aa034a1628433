// Has a thread that stays blocked write a checkpoint, so that the work before a long wait is on
// disk, and so is the wait. An alarm wakes it for that, in the calls that can go on afterwards as
// if nothing had happened.
#ifndef MCX_RESTS_H
#define MCX_RESTS_H

#include "libmcount/life/standins.h"
#include "libmcount/track/thread.h"

enum { MCX_WAIT_WORDS = 6 };

// Makes the blocking call that the thread has just been noted to be in. It may change `words`.
long mcx_call_and_rest(const struct mcx_thread *thread, enum mcx_standin entry,
                       long words[MCX_WAIT_WORDS]);

#endif
