#include "libmcount/sampling/alarm.h"

#include "libmcount/sampling/altstack.h"
#include "libmcount/sampling/signal.h"
#include "libmcount/track/identity.h"
#include "libmcount/track/local.h"

static __thread struct {
    int timer; // plus one, or 0
    bool set;
} own __attribute__((tls_model("initial-exec")));

static mcx_alarm_handler *handle;

static bool schedule(uint64_t ns)
{
    return mcx_signal_source_set(own.timer - 1, ns, 0);
}

static void ring(void *context)
{
    const uint64_t again_ns = handle(mcx_local.thread, context);
    if (again_ns)
        schedule(again_ns);
}

static void on_signal(void *context)
{
    struct mcx_thread *thread = mcx_thread_peek();
    if (thread && own.set)
        mcx_altstack_run(thread, ring, context);
}

bool mcx_alarm_set(const struct mcx_thread *thread, uint64_t ns, mcx_alarm_handler *handler)
{
    if (!own.timer && mcx_thread_is_caller(thread))
        own.timer = mcx_signal_alarm_create(on_signal) + 1;
    if (!own.timer)
        return false;
    handle = handler;
    own.set = true;
    MCX_SIGNAL_FENCE();
    return schedule(ns);
}

void mcx_alarm_cancel(void)
{
    if (!own.set)
        return;
    own.set = false;
    MCX_SIGNAL_FENCE();
    schedule(0);
}

void mcx_alarm_close(void)
{
    if (own.timer)
        mcx_signal_source_delete(own.timer - 1);
    mcx_alarm_forget();
}

void mcx_alarm_forget(void)
{
    own.timer = 0;
    own.set = false;
}
