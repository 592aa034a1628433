#include "libmcount/output/lock.h"

#include "libmcount/base/common.h"
#include "libmcount/base/sys.h"
#include "libmcount/output/slices.h"

static int holder;
static uint64_t mask_before;

static bool lock(bool wait)
{
    const struct mcx_timespec moment = {0, 100000};
    uint64_t mask = mcx_sys_block_signals();
    int tid = mcx_tid();
    while (!MCX_SWAP_IF(holder, 0, tid)) {
        if (!wait || MCX_LOAD(holder) == tid) {
            mcx_sys_restore_signals(mask);
            return false;
        }
        MCX_SYS(clock_nanosleep, CLOCK_MONOTONIC, 0, &moment, NULL);
    }
    mask_before = mask;
    return true;
}

bool mcx_output_lock(void)
{
    if (!lock(true))
        return false;
    mcx_slices_finish();
    return true;
}

bool mcx_output_try_lock(void)
{
    return lock(false);
}

void mcx_output_unlock(void)
{
    uint64_t mask = mask_before;
    MCX_STORE(holder, 0);
    mcx_sys_restore_signals(mask);
}

void mcx_output_lock_forked(void)
{
    holder = 0;
    mcx_slices_forget();
}
