#include "libmcount/sampling/sampler.h"

#include <sys/utsname.h>

#include "libmcount/arch/arch.h"
#include "libmcount/base/losses.h"
#include "libmcount/base/message.h"
#include "libmcount/base/sys.h"
#include "libmcount/hooks/cells.h"
#include "libmcount/options.h"
#include "libmcount/process.h"
#include "libmcount/sampling/altstack.h"
#include "libmcount/sampling/events.h"
#include "libmcount/sampling/hits.h"
#include "libmcount/timer.h"

enum { INTERVAL_NS = 1000000, CHECK_PERIOD_NS = 2000000, HAS_RESTORER = 0x04000000 };

typedef void handler(int, siginfo_t *, void *);

// The kernel's own structures: libc's sigaction refuses this signal.
struct action {
    handler *handle;
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
} __attribute__((packed, aligned(sizeof(long))));

struct notification {
    void *value;
    int signal;
    int how;
    int tid;
    int padding[12];
};

static bool possible;
static bool signal_wanted;
static handler *libc_handler;

// On a busy machine a thread can miss many ticks in a row, so samples are not all worth the same.
static uint64_t cpu_since_last(struct mcx_state *thread)
{
    uint64_t before = thread->sampler.reading;
    thread->sampler.reading = mcx_sys_clock(CLOCK_THREAD_CPUTIME_ID);
    return mcx_max(mcx_excess(thread->sampler.reading, before), 1);
}

static void on_signal(int signal, siginfo_t *info, void *context)
{
    if (info->si_code == SI_TKILL) {
        if (libc_handler)
            libc_handler(signal, info, context);
        return;
    }
    struct mcx_state *thread = mcx_thread_peek();
    if (!thread || thread->sampler.state != MCX_SAMPLER_RUNNING)
        return;
    mcx_altstack_keep(thread, context);
    uint64_t weight = mcx_counting_events() ? mcx_events_take(thread) : cpu_since_last(thread);
    const struct mcx_registers registers = mcx_arch_signal_registers(context);
    if (weight)
        mcx_hits_record(thread, &registers, weight);
}

static void note_handler(const struct action *action)
{
    if (action->handle != on_signal && action->flags & SA_SIGINFO)
        MCX_STORE(libc_handler, action->handle);
}

static bool take_signal(void)
{
    struct action old = {NULL, 0, NULL, 0};
    MCX_SYS(rt_sigaction, MCX_SAMPLE_SIGNAL, NULL, &old, sizeof old.mask);
    if (old.handle == on_signal)
        return true;
    struct action ours = {on_signal, SA_SIGINFO | SA_ONSTACK | SA_RESTART, NULL, UINT64_MAX};
#if MCX_ARCH_NEEDS_RESTORER
    ours.flags |= HAS_RESTORER;
    ours.restorer = mcx_arch_signal_return;
#endif
    // Noted before as well as after, so that no signal of glibc's falls in between.
    note_handler(&old);
    bool taken = MCX_SYS(rt_sigaction, MCX_SAMPLE_SIGNAL, &ours, &old, sizeof old.mask) == 0;
    note_handler(&old);
    return taken;
}

void mcx_sampler_keep_signal(void)
{
    if (MCX_LOAD(signal_wanted))
        take_signal();
}

static bool start_timer(struct mcx_state *thread)
{
    const struct notification notification = {
        NULL, MCX_SAMPLE_SIGNAL, SIGEV_THREAD_ID, thread->tid, {0}};
    // Due at once, so that a thread that lives less than a tick has its fair chance of a sample.
    const struct mcx_timespec schedule[2] = {{0, INTERVAL_NS}, {0, 1}};
    int *timer = &thread->sampler.timer;
    cpu_since_last(thread);
    if (MCX_SYS(timer_create, CLOCK_THREAD_CPUTIME_ID, &notification, timer) != 0)
        return false;
    if (MCX_SYS(timer_settime, *timer, 0, schedule, NULL) == 0)
        return true;
    MCX_SYS(timer_delete, *timer);
    return false;
}

// Each path's `sampled` gains the ticks that it gains while the sampler runs.
static void set_state(struct mcx_state *thread, enum mcx_sampler_state state)
{
    bool running = state == MCX_SAMPLER_RUNNING;
    if (running != (thread->sampler.state == MCX_SAMPLER_RUNNING))
        MCX_EACH (mcx_path, path, thread->paths)
            path->sampled.value += running ? -path->ticks.value : path->ticks.value;
    thread->sampler.state = state;
}

static void refuse(struct mcx_state *thread)
{
    mcx_sampler_stop(thread);
    set_state(thread, MCX_SAMPLER_REFUSED);
    mcx_lose(MCX_LOSS_SAMPLER);
    MCX_EACH (mcx_edge, edge, thread->edges)
        mcx_cell_close(edge);
}

static void start(struct mcx_state *thread)
{
    thread->sampler.wanted = true;
    if (!possible || !mcx_altstack_provide(thread) || !take_signal()) {
        refuse(thread);
        return;
    }
    MCX_STORE(signal_wanted, true);
    thread->sampler.checked_at = thread->last;
    if (mcx_counting_events() ? mcx_events_start(thread) : start_timer(thread))
        set_state(thread, MCX_SAMPLER_RUNNING);
    else
        refuse(thread);
}

// A vfork child has its parent's state, but not its timer or its signal handlers.
static bool is_own(const struct mcx_state *thread)
{
    return thread->state == MCX_THREAD_RUNNING && thread->tid == mcx_tid();
}

void mcx_sampler_recheck(struct mcx_state *thread)
{
    if (!thread->sampler.wanted || !is_own(thread))
        return;
    uint64_t mask = mcx_sys_block_signals();
    thread->sampler.checked_at = thread->last;
    if (thread->sampler.state == MCX_SAMPLER_RUNNING) {
        if (!mcx_altstack_provide(thread) || !take_signal())
            refuse(thread);
    } else if (thread->sampler.state == MCX_SAMPLER_IDLE ||
               (possible && mcx_altstack_provide(thread))) {
        start(thread);
    }
    mcx_sys_restore_signals(mask);
}

bool mcx_sampler_require(struct mcx_state *thread)
{
    struct mcx_thread_sampler *sampler = &thread->sampler;
    sampler->wanted = true;
    if (sampler->state == MCX_SAMPLER_IDLE ||
        (sampler->state == MCX_SAMPLER_RUNNING &&
         thread->last - sampler->checked_at > mcx_ticks_from_ns(CHECK_PERIOD_NS)))
        mcx_sampler_recheck(thread);
    // An ending thread's last calls are no reason to forget which functions are hot.
    return sampler->state == MCX_SAMPLER_RUNNING ||
           (sampler->state == MCX_SAMPLER_IDLE && thread->state != MCX_THREAD_RUNNING);
}

void mcx_sampler_greet(struct mcx_state *thread)
{
    if (thread->sampler.wanted || mcx_options.lines || mcx_counting_events())
        mcx_sampler_require(thread);
    else
        mcx_sampler_keep_signal();
}

void mcx_sampler_stop(struct mcx_state *thread)
{
    bool was_running = thread->sampler.state == MCX_SAMPLER_RUNNING;
    set_state(thread, MCX_SAMPLER_IDLE);
    if (was_running && mcx_counting_events())
        mcx_events_stop(thread);
    else if (was_running)
        MCX_SYS(timer_delete, thread->sampler.timer);
}

void mcx_sampler_forked(struct mcx_state *thread)
{
    // The child inherits neither timers nor the counter's buffer.
    set_state(thread, MCX_SAMPLER_IDLE);
    mcx_sampler_greet(thread);
}

static int kernel_version(void)
{
    struct utsname names;
    int parts[2] = {0, 0};
    if (uname(&names) != 0)
        return 0;
    const char *at = names.release;
    for (size_t i = 0; i < MCX_COUNT_OF(parts); i++, at += *at == '.')
        for (; *at >= '0' && *at <= '9'; at++)
            parts[i] = parts[i] * 10 + *at - '0';
    return 100 * parts[0] + parts[1];
}

void mcx_sampler_prepare(void)
{
    possible = MCX_ARCH_HAS_PG && kernel_version() >= MCX_ARCH_SAMPLING_KERNEL;
    mcx_altstack_prepare();
    if (mcx_counting_events()) {
        const char *obstacle = possible ? mcx_events_obstacle() : "this system cannot be sampled";
        if (obstacle) {
            MCX_SAY("cannot count ", mcx_metrics[mcx_options.metric].name, ": ", obstacle,
                    " (measuring time instead)");
            mcx_options_drop_event();
        }
    }
    if (mcx_options.lines && !possible) {
        MCX_SAY("ignoring MCOUNTX_LINES=1 (this system cannot be sampled)");
        mcx_options.lines = false;
    }
}
