#include "libmcount/sampling/signal.h"

#include <sys/utsname.h>

#include "gmon/text.h"
#include "libmcount/arch/arch.h"
#include "libmcount/base/tuning.h"

// glibc installs its own handler when the first thread is made, wherever that happens, and no hook
// need ever run again. So until then a second CPU timer looks in, with glibc's other reserved
// signal. glibc takes that one when a thread is first cancelled, and is left to.
enum { WATCH_SIGNAL = 32 };

enum { HAS_RESTORER = 0x04000000 };

// The value that an alarm's signal carries.
enum { ALARM = 1 };

typedef void handler(int, siginfo_t *, void *);

// The kernel's own structures: libc's sigaction refuses these signals.
struct action {
    handler *handle;
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
} __attribute__((packed, aligned(sizeof(long))));

struct notification {
    long value;
    int signal;
    int how;
    int tid;
    int padding[12];
};

static mcx_signal_receiver *receive, *receive_alarm;
static bool safe, deferred;
static handler *libc_handler;
static bool wanted;
static struct {
    int timer;
    int tid; // 0 while there is none
} watch;

static int kernel_version(void)
{
    struct utsname names;
    if (uname(&names) != 0 || !names.release[mcx_span(names.release, '.')])
        return 0;
    return (int)(100 * mcx_decimal(names.release) +
                 mcx_decimal(names.release + mcx_span(names.release, '.') + 1));
}

// Such a CPU adds up the time in user code as it enters the kernel, and not at a clock interrupt.
static bool has_tickless_cpus(void)
{
    char list[2];
    return mcx_sys_read_text("/sys/devices/system/cpu/nohz_full", list, sizeof list) &&
           mcx_is_digit(list[0]);
}

void mcx_signal_listen(mcx_signal_receiver *receiver)
{
    deferred = kernel_version() >= MCX_ARCH_SAMPLING_KERNEL;
    safe = MCX_ARCH_HAS_PG && (deferred || !has_tickless_cpus());
    receive = receiver;
}

bool mcx_signal_waits_for_user_code(void)
{
    return deferred;
}

bool mcx_signal_is_safe(void)
{
    return safe;
}

bool mcx_signal_source_set(int timer, uint64_t first_ns, long period_ns)
{
    enum { SECOND = 1000000000 };
    const struct mcx_timespec schedule[2] = {
        {0, period_ns}, {(long)(first_ns / SECOND), (long)(first_ns % SECOND)}};
    return MCX_SYS(timer_settime, timer, 0, schedule, NULL) == 0;
}

static int start_timer(int signal, enum mcx_code code, uint64_t first_ns, long period_ns)
{
    const struct notification notification = {0, signal, SIGEV_THREAD_ID, mcx_tid(), {0}};
    int timer = -1;
    if (MCX_SYS(timer_create, mcx_thread_clock(0, code), &notification, &timer) != 0)
        return -1;
    if (mcx_signal_source_set(timer, first_ns, period_ns))
        return timer;
    mcx_signal_source_delete(timer);
    return -1;
}

int mcx_cpu_timer_start(enum mcx_code code)
{
    return start_timer(MCX_SAMPLE_SIGNAL, code, 1, MCX_SAMPLE_PERIOD_NS);
}

int mcx_signal_alarm_create(mcx_signal_receiver *receiver)
{
    const struct notification notification = {
        ALARM, MCX_SAMPLE_SIGNAL, SIGEV_THREAD_ID, mcx_tid(), {0}};
    int timer = -1;
    receive_alarm = receiver;
    return MCX_SYS(timer_create, CLOCK_MONOTONIC, &notification, &timer) == 0 ? timer : -1;
}

void mcx_signal_source_delete(int timer)
{
    MCX_SYS(timer_delete, timer);
}

static struct action current_action(int signal)
{
    struct action action = {NULL, 0, NULL, 0};
    MCX_SYS(rt_sigaction, signal, NULL, &action, sizeof action.mask);
    return action;
}

static bool install(int signal, handler *handle, struct action *old)
{
    struct action ours = {handle, SA_SIGINFO | SA_ONSTACK | SA_RESTART, NULL, UINT64_MAX};
#if MCX_ARCH_NEEDS_RESTORER
    ours.flags |= HAS_RESTORER;
    ours.restorer = mcx_arch_signal_return;
#endif
    return MCX_SYS(rt_sigaction, signal, &ours, old, sizeof ours.mask) == 0;
}

static void on_signal(int signal, siginfo_t *info, void *context)
{
    if (info->si_code == SI_TIMER && info->si_value.sival_int == ALARM && receive_alarm)
        receive_alarm(context);
    else if (info->si_code != SI_TKILL)
        receive(context);
    else if (libc_handler)
        libc_handler(signal, info, context);
}

// A handler, as against SIG_DFL or SIG_IGN.
static bool is_handler(const struct action *action)
{
    return (uintptr_t)action->handle > (uintptr_t)SIG_IGN;
}

enum mcx_handlers mcx_signal_survey(uintptr_t ignored)
{
    const uint64_t theirs = MCX_DEFERRABLE_SIGNALS & ~MCX_LIBC_SIGNALS;
    enum mcx_handlers found = MCX_NO_HANDLERS;
    for (int signal = 1; signal <= 64 && found != MCX_SOME_INTERRUPT; signal++) {
        const struct action action = current_action(signal);
        if (theirs & mcx_signal_bit(signal) && is_handler(&action) &&
            (uintptr_t)action.handle != ignored)
            found = action.flags & SA_RESTART ? MCX_ALL_RESTART : MCX_SOME_INTERRUPT;
    }
    return found;
}

static void note_handler(const struct action *action)
{
    if (action->handle != on_signal && is_handler(action) && action->flags & SA_SIGINFO)
        MCX_STORE(libc_handler, action->handle);
}

static bool take(void)
{
    struct action old = current_action(MCX_SAMPLE_SIGNAL);
    if (old.handle == on_signal)
        return true;
    // Noted before as well as after, so that no signal of glibc's falls in between.
    note_handler(&old);
    bool taken = install(MCX_SAMPLE_SIGNAL, on_signal, &old);
    note_handler(&old);
    return taken;
}

void mcx_signal_leave_thread(void)
{
    if (watch.tid && MCX_SWAP_IF(watch.tid, mcx_tid(), 0))
        mcx_signal_source_delete(watch.timer);
}

static void on_watch(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
    take();
    if (libc_handler)
        mcx_signal_leave_thread();
}

static void start_watch(uint64_t *mask)
{
    struct action old = current_action(WATCH_SIGNAL);
    if ((is_handler(&old) && old.handle != on_watch) || !install(WATCH_SIGNAL, on_watch, &old))
        return;
    *mask &= ~mcx_signal_bit(WATCH_SIGNAL);
    watch.timer =
        start_timer(WATCH_SIGNAL, MCX_USER_CODE, MCX_WATCH_PERIOD_NS, MCX_WATCH_PERIOD_NS);
    watch.tid = watch.timer < 0 ? 0 : mcx_tid();
}

bool mcx_signal_take(uint64_t *mask)
{
    if (!take())
        return false;
    MCX_STORE(wanted, true);
    // A block can be inherited across exec.
    *mask &= ~mcx_signal_bit(MCX_SAMPLE_SIGNAL);
    if (!libc_handler && !watch.tid)
        start_watch(mask);
    return true;
}

void mcx_signal_keep(void)
{
    if (MCX_LOAD(wanted))
        take();
}

bool mcx_signal_is_ours(void)
{
    return current_action(MCX_SAMPLE_SIGNAL).handle == on_signal;
}

void mcx_signal_forked(void)
{
    watch.tid = 0;
}
