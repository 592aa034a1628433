#include "libmcount/sampling/sampler.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/message.h"
#include "libmcount/base/options.h"
#include "libmcount/base/timer.h"
#include "libmcount/base/tuning.h"
#include "libmcount/sampling/altstack.h"
#include "libmcount/sampling/signal.h"
#include "libmcount/sampling/take.h"
#include "libmcount/sampling/uring.h"
#include "libmcount/track/events.h"
#include "libmcount/track/identity.h"
#include "libmcount/track/local.h"
#include "libmcount/track/stack.h"

static uint64_t user_ns(const struct mcx_thread *thread)
{
    return mcx_sys_clock(mcx_thread_clock(thread->identity.tid, MCX_USER_CODE));
}

// Each clock interrupt in user code sends a sample, but events may simply be few.
static uint64_t silence_ns(const struct mcx_thread *thread, uint64_t now)
{
    const uint64_t silence = mcx_excess(now, thread->sampler.user_ns);
    return silence > MCX_LONGEST_SILENCE_NS && (!mcx_counting_events() || !mcx_signal_is_ours())
               ? silence
               : 0;
}

static void note_silence(struct mcx_thread *thread)
{
    struct mcx_sampler *sampler = MCX_OWN(thread, sampler);
    const uint64_t now = user_ns(thread);
    sampler->missed_ns += silence_ns(thread, now);
    sampler->user_ns = now;
}

uint64_t mcx_sampler_missed_ns(const struct mcx_thread *thread)
{
    const bool running = MCX_LOAD(thread->sampler.state) == MCX_SAMPLER_RUNNING;
    return thread->sampler.missed_ns + (running ? silence_ns(thread, user_ns(thread)) : 0);
}

// On a busy machine a thread can miss many ticks in a row, so samples are not all worth the same.
static uint64_t spent_since_last(struct mcx_thread *thread)
{
    struct mcx_sampler *sampler = MCX_OWN(thread, sampler);
    const uint64_t before = sampler->spent;
    sampler->spent =
        mcx_counting_events() ? thread->events.charged : mcx_sys_clock(CLOCK_THREAD_CPUTIME_ID);
    return mcx_max(mcx_excess(sampler->spent, before), 1);
}

static bool start_timer(struct mcx_sampler *sampler)
{
    sampler->timer = mcx_cpu_timer_start(sampler->user_code_only ? MCX_USER_CODE : MCX_ALL_CODE);
    return sampler->timer >= 0;
}

// A CPU timer on the time in user code never falls due inside a system call.
static void keep_out_of_kernel(struct mcx_sampler *sampler)
{
    const int old = sampler->timer;
    sampler->user_code_only = true;
    mcx_signal_source_delete(old);
    start_timer(sampler);
    mcx_lose(MCX_LOSS_USER_SAMPLES);
}

// An unwind can outlast the period, and the program would then never run again.
static void make_way(struct mcx_sampler *sampler)
{
    const uint64_t took_ns = mcx_excess(mcx_sys_clock(CLOCK_THREAD_CPUTIME_ID), sampler->spent);
    const uint64_t wait_ns = MCX_TIME_PER_SAMPLE * took_ns;
    // That silence is the runtime's own choice, and no loss.
    if (wait_ns > MCX_SAMPLE_PERIOD_NS &&
        mcx_signal_source_set(sampler->timer, wait_ns, MCX_SAMPLE_PERIOD_NS))
        sampler->user_ns += took_ns + wait_ns;
}

static void take_sample(void *context)
{
    struct mcx_thread *thread = mcx_local.thread;
    struct mcx_sampler *sampler = MCX_OWN(thread, sampler);
    const struct mcx_registers registers = mcx_arch_signal_registers(context);
    mcx_stack_charge(thread);
    // The handler's own events would queue further signals, perhaps faster than it takes them. The
    // next charge ends this.
    if (thread->events.running)
        mcx_events_mute(thread, true);
    mcx_altstack_keep(thread, context);
    note_silence(thread);
    mcx_take_sample(thread, &registers, spent_since_last(thread));
    if (!mcx_counting_events()) {
        if (mcx_uring_was_interrupted(context) && !sampler->user_code_only)
            keep_out_of_kernel(sampler);
        make_way(sampler);
    }
    mcx_stack_resume(thread);
}

static void on_signal(void *context)
{
    struct mcx_thread *thread = mcx_thread_peek();
    if (thread && thread->sampler.state == MCX_SAMPLER_RUNNING)
        mcx_altstack_run(thread, take_sample, context);
}

void mcx_sampler_stop(struct mcx_thread *thread)
{
    struct mcx_sampler *sampler = MCX_OWN(thread, sampler);
    const bool was_running = sampler->state == MCX_SAMPLER_RUNNING;
    sampler->state = MCX_SAMPLER_IDLE;
    if (!was_running)
        return;
    note_silence(thread);
    thread->records.being_sampled = false;
    if (mcx_counting_events())
        mcx_events_stop(thread);
    else
        mcx_signal_source_delete(sampler->timer);
}

static void refuse(struct mcx_thread *thread, enum mcx_loss_kind cause)
{
    if (thread->sampler.state == MCX_SAMPLER_REFUSED)
        return;
    mcx_sampler_stop(thread);
    MCX_OWN(thread, sampler)->state = MCX_SAMPLER_REFUSED;
    mcx_lose(cause);
}

static void start(struct mcx_thread *thread)
{
    struct mcx_sampler *sampler = MCX_OWN(thread, sampler);
    spent_since_last(thread);
    sampler->user_ns = user_ns(thread);
    if (!mcx_signal_waits_for_user_code() && !mcx_counting_events()) {
        sampler->user_code_only = true;
        mcx_lose(MCX_LOSS_OLD_KERNEL);
    }
    if (!(mcx_counting_events() ? mcx_events_start(thread, MCX_SAMPLE_SIGNAL)
                                : start_timer(sampler))) {
        refuse(thread, MCX_LOSS_SAMPLER);
        return;
    }
    thread->records.being_sampled = true;
    MCX_STORE(sampler->state, MCX_SAMPLER_RUNNING);
}

// The exact mode is also the way to run with no signal of ours, unless an option needs one.
static bool is_wanted(void)
{
    return MCX_ARCH_HAS_PG &&
           (!mcx_options->exact || mcx_options->lines || mcx_options->checkpoints == MCX_ON ||
            mcx_counting_events() || !mcx_redirecting());
}

void mcx_sampler_recheck(struct mcx_thread *thread, uint64_t *mask)
{
    if (!is_wanted() || !mcx_thread_is_caller(thread) ||
        thread->identity.stage != MCX_THREAD_RUNNING)
        return;
    if (!mcx_signal_is_safe() || !mcx_altstack_provide(thread)) {
        mcx_signal_leave_thread();
        refuse(thread, mcx_signal_is_safe() ? MCX_LOSS_SIGNAL_STACK : MCX_LOSS_SAMPLER);
    } else if (!mcx_signal_take(mask)) {
        refuse(thread, MCX_LOSS_SAMPLER);
    } else if (thread->sampler.state != MCX_SAMPLER_RUNNING) {
        start(thread);
    }
}

void mcx_sampler_greet(struct mcx_thread *thread, const struct mcx_thread *earlier)
{
    MCX_OWN(thread, sampler)->user_code_only = earlier != thread && earlier->sampler.user_code_only;
    uint64_t mask = mcx_sys_block_signals();
    mcx_sampler_recheck(thread, &mask);
    mcx_sys_restore_signals(mask);
}

void mcx_sampler_prepare(void)
{
    mcx_signal_listen(on_signal);
    mcx_altstack_prepare();
    const bool possible = mcx_signal_is_safe();
    if (mcx_counting_events()) {
        const char *obstacle = possible ? mcx_events_obstacle() : "this system cannot be sampled";
        if (obstacle) {
            MCX_SAY("cannot count ", mcx_metrics[mcx_options->metric].name, ": ", obstacle,
                    " (measuring time instead)");
            mcx_options_drop_event();
        }
    }
    if (mcx_options->lines && !possible) {
        if (mcx_options->lines_asked)
            MCX_SAY("ignoring MCOUNTX_LINES=1 (this system cannot be sampled)");
        mcx_options_drop_lines();
    }
}
