// Has a thread that stays blocked write a checkpoint, so that the work before a long wait is on
// disk, and so is the wait. It does so only in calls where no signal of the program's can be lost
// or made up by it.
#ifndef MCX_RESTS_H
#define MCX_RESTS_H

#include "libmcount/life/polling.h"
#include "libmcount/track/thread.h"

// Makes the blocking call that the thread has just been noted to be in.
long mcx_call_and_rest(struct mcx_thread *thread, enum mcx_standin entry,
                       const long words[MCX_WAIT_WORDS]);

#endif
