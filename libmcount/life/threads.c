#include "libmcount/life/threads.h"

#include <pthread.h>

#include "libmcount/base/detour.h"
#include "libmcount/base/options.h"
#include "libmcount/sampling/alarm.h"
#include "libmcount/sampling/altstack.h"
#include "libmcount/sampling/sampler.h"
#include "libmcount/sampling/signal.h"
#include "libmcount/track/clock.h"
#include "libmcount/track/creation.h"
#include "libmcount/track/identity.h"
#include "libmcount/track/local.h"
#include "libmcount/track/regions.h"
#include "libmcount/track/stack.h"
#include "libmcount/track/team.h"
#include "libmcount/track/waiting.h"

static pthread_key_t end_key;
static bool have_end_key;

static struct mcx_thread *reuse(void)
{
    struct mcx_thread *thread = mcx_thread_claim_ended();
    if (!thread)
        return NULL;
    mcx_records_adopt(&thread->records);
    mcx_sampler_stop(thread);
    mcx_regions_abandon(thread);
    mcx_stack_clear(thread);
    mcx_clock_close(thread);
    return thread;
}

static void ask_to_see_end(void *thread)
{
    pthread_setspecific(end_key, thread);
}

void mcx_thread_welcome(struct mcx_thread *thread, const struct mcx_thread *earlier)
{
    mcx_thread_begin(thread);
    mcx_waiting_begin(thread);
    if (have_end_key)
        mcx_call_libc(ask_to_see_end, thread);
    if (mcx_options->catch_signals)
        mcx_altstack_provide(thread);
    mcx_sampler_greet(thread, earlier);
    mcx_local_refresh(thread, NULL);
}

struct mcx_thread *mcx_thread_arrive(void)
{
    struct mcx_thread *thread = reuse();
    if (!thread) {
        thread = mcx_thread_new();
        if (!thread)
            return NULL;
        mcx_thread_enlist(thread);
    }
    mcx_clock_open(thread);
    if (!mcx_local_replace(NULL, thread)) {
        // A signal handler got there first.
        mcx_thread_give_up(thread);
        return mcx_thread_peek();
    }
    mcx_thread_welcome(thread, thread);
    mcx_stack_discount(thread);
    return thread;
}

// The state stays attached, since later destructors may call hooks.
static void end_thread(void *unused)
{
    (void)unused;
    struct mcx_thread *thread = mcx_thread_peek();
    if (!thread)
        return;
    mcx_stack_settle(thread);
    mcx_stack_clear(thread);
    mcx_regions_abandon(thread);
    mcx_waiting_end(thread);
    mcx_team_quit(thread);
    mcx_thread_end(thread);
    mcx_sampler_stop(thread);
    mcx_alarm_close();
    mcx_signal_leave_thread();
    mcx_signal_keep();
}

void mcx_threads_start(void)
{
    have_end_key = pthread_key_create(&end_key, end_thread) == 0;
}
