// A lock for work that is rare and may be long. Its holder has its signals blocked, so a handler
// never waits for its own thread. Usable anywhere.
#ifndef MCX_BASE_LOCK_H
#define MCX_BASE_LOCK_H

#include <stdbool.h>
#include <stdint.h>

struct mcx_lock {
    uint64_t holder; // a process id above a thread id, or 0
    uint64_t mask;   // the holder's signal mask from before
} __attribute__((aligned(8)));

// False if this thread has it already, having crashed while it did. Unless `wait`, also false if
// another thread has it.
bool mcx_lock(struct mcx_lock *lock, bool wait);
void mcx_unlock(struct mcx_lock *lock);

#endif
