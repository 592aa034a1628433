#include "libmcount/output/lock.h"

#include "libmcount/base/lock.h"
#include "libmcount/output/slices.h"

static struct mcx_lock lock;

bool mcx_output_lock(void)
{
    if (!mcx_lock(&lock, true))
        return false;
    mcx_slices_finish();
    return true;
}

bool mcx_output_try_lock(void)
{
    return mcx_lock(&lock, false);
}

void mcx_output_unlock(void)
{
    mcx_unlock(&lock);
}

void mcx_output_lock_forked(void)
{
    lock.holder = 0;
    mcx_slices_forget();
}
