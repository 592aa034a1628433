#include "libmcount/life/fork.h"

#include <pthread.h>

#include "libmcount/base/losses.h"
#include "libmcount/base/process.h"
#include "libmcount/life/threads.h"
#include "libmcount/output/baseline.h"
#include "libmcount/output/files.h"
#include "libmcount/output/history.h"
#include "libmcount/output/lock.h"
#include "libmcount/sampling/alarm.h"
#include "libmcount/sampling/altstack.h"
#include "libmcount/sampling/signal.h"
#include "libmcount/track/clock.h"
#include "libmcount/track/creation.h"
#include "libmcount/track/events.h"
#include "libmcount/track/identity.h"
#include "libmcount/track/unwind.h"

// The child's state, where the child will not be able to read its parent's to make one.
static __thread struct mcx_thread *prepared __attribute__((tls_model("initial-exec")));

static void set_wiping(const struct mcx_thread *except, bool wipe)
{
    MCX_EACH_THREAD (thread)
        if (thread != except && mcx_arena_is_large(&thread->records.arena))
            mcx_arena_wipe_on_fork(&thread->records.arena, wipe);
}

// A handler may have interrupted a hook, which would go on in the child with the parent's records.
static void before_fork(void)
{
    const struct mcx_thread *thread = mcx_thread_peek();
    if (thread && mcx_arena_is_large(&thread->records.arena) &&
        !mcx_may_be_in_handler(&MCX_CALLER_REGISTERS()))
        prepared = mcx_thread_new_heir(thread);
    set_wiping(prepared ? NULL : thread, true);
}

static void in_parent(void)
{
    set_wiping(NULL, false);
    if (prepared)
        mcx_thread_free(prepared);
    prepared = NULL;
}

static struct mcx_thread *heir_of(const struct mcx_thread *parent)
{
    if (prepared)
        return prepared;
    // Another thread's fork may have been under way.
    return mcx_arena_was_wiped(&parent->records.arena) ? mcx_thread_new()
                                                       : mcx_thread_new_heir(parent);
}

static void start_afresh(void)
{
    struct mcx_thread *parent = mcx_local.thread;
    mcx_output_lock_forked();
    mcx_signal_forked();
    mcx_events_forked(MCX_SAMPLE_SIGNAL);
    mcx_alarm_forget();
    mcx_threads_forget();
    mcx_losses_forked();
    mcx_baseline_start(mcx_recording->paused);
    mcx_history_start();
    mcx_files_forget();
    if (!parent)
        return;
    struct mcx_thread *heir = heir_of(parent);
    prepared = NULL;
    mcx_local_replace(parent, heir);
    if (!heir)
        return;
    mcx_thread_enlist(heir);
    mcx_clock_open_at_fork(heir);
    mcx_altstack_inherit(heir, parent);
    mcx_thread_welcome(heir, parent);
}

static void in_child(void)
{
    uint64_t mask = mcx_sys_block_signals();
    mcx_local_start(&mcx_arrivals);
    if (mcx_process_claim_child())
        start_afresh();
    mcx_sys_restore_signals(mask);
}

const struct mcx_arrivals mcx_arrivals = {mcx_thread_arrive, in_child};

void mcx_fork_start(void)
{
    // A child that was made in any other way finds the locator cleared.
    pthread_atfork(before_fork, in_parent, in_child);
}
