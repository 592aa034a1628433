#include "libmcount/base/lock.h"

#include "libmcount/base/common.h"
#include "libmcount/base/sys.h"

bool mcx_lock(struct mcx_lock *lock, bool wait)
{
    const struct mcx_timespec moment = {0, 50000};
    const uint64_t mask = mcx_sys_block_signals();
    const uint64_t self = (uint64_t)mcx_pid() << 32 | (uint32_t)mcx_tid();
    for (;;) {
        const uint64_t holder = mcx_load_64(&lock->holder);
        // A holder in another process had the lock at a fork, and will never release this copy.
        if (holder >> 32 != self >> 32 && MCX_SWAP_IF(lock->holder, holder, self)) {
            lock->mask = mask;
            return true;
        }
        if (!wait || holder == self) {
            mcx_sys_restore_signals(mask);
            return false;
        }
        MCX_SYS(clock_nanosleep, CLOCK_MONOTONIC, 0, &moment, NULL);
    }
}

void mcx_unlock(struct mcx_lock *lock)
{
    const uint64_t mask = lock->mask;
    MCX_SWAP_IF(lock->holder, mcx_load_64(&lock->holder), 0);
    mcx_sys_restore_signals(mask);
}
