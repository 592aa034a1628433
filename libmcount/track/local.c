#include "libmcount/track/local.h"

#include "libmcount/base/pages.h"
#include "libmcount/base/process.h"
#include "libmcount/base/sys.h"

__thread struct mcx_local mcx_local
    __attribute__((tls_model("initial-exec"))) = {MCX_NO_COUNTERS_HANDLE, NULL};

struct mcx_locator mcx_locator;

static const struct mcx_arrivals *arrivals;

static void open_locator(struct mcx_locator *locator)
{
    mcx_pages_wipe_on_fork(locator, offsetof(struct mcx_locator, lasting), true);
    locator->lasting = (uintptr_t)&mcx_local - mcx_arch_thread_pointer();
    MCX_STORE(locator->largest_frame, MCX_LARGEST_FRAME);
    MCX_STORE(locator->local, locator->lasting);
}

void mcx_local_start(const struct mcx_arrivals *handlers)
{
    open_locator(&mcx_locator);
    MCX_STORE(arrivals, handlers);
}

bool mcx_has_started(void)
{
    return MCX_LOAD(arrivals);
}

bool mcx_is_running(void)
{
    if (MCX_UNLIKELY(!mcx_locator.local) && mcx_has_started())
        arrivals->child();
    return mcx_locator.local;
}

bool mcx_owns_profile(void)
{
    return mcx_is_running() && mcx_process_id() == mcx_pid();
}

struct mcx_thread *mcx_thread_peek(void)
{
    return mcx_is_running() ? mcx_local.thread : NULL;
}

struct mcx_thread *mcx_thread_self(void)
{
    if (!mcx_is_running())
        return NULL;
    return mcx_local.thread ? mcx_local.thread : arrivals->thread();
}

bool mcx_local_replace(struct mcx_thread *old, struct mcx_thread *thread)
{
    if (!MCX_SWAP_IF(mcx_local.thread, old, thread))
        return false;
    mcx_local.counters = MCX_NO_COUNTERS_HANDLE;
    return true;
}

void mcx_local_refresh(const struct mcx_thread *thread, struct mcx_locator *locator)
{
    // A signal handler may have forked under the slow path.
    if (thread != mcx_local.thread)
        return;
    const struct mcx_counter_table *table = MCX_LOAD(thread->records.counters);
    mcx_local.counters = MCX_COUNTERS_HANDLE(table);
    if (locator && !locator->local)
        open_locator(locator);
}
