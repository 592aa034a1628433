#include "libmcount/life/endings.h"

#include <stdlib.h>
#include <unistd.h>

#include "libmcount/base/options.h"
#include "libmcount/base/process.h"
#include "libmcount/base/sys.h"
#include "libmcount/output/dump.h"
#include "libmcount/records/calls.h"
#include "libmcount/track/local.h"
#include "libmcount/track/recovery.h"

// Unlike atexit, it can register a handler that belongs to no module.
extern int register_exit_handler(void (*)(void *), void *, void *) __asm__("__cxa_atexit");

// Every sanitizer's runtime has it. The program may replace the callback with its own.
extern void on_sanitizer_death(void (*)(void)) __asm__("__sanitizer_set_death_callback")
    __attribute__((weak));

static bool exiting;

static MCX_NOINLINE void write_now(enum mcx_occasion occasion)
{
    struct mcx_thread *thread = mcx_owns_profile() ? mcx_thread_peek() : NULL;
    if (thread)
        mcx_recover_from_jump(thread, &MCX_CALLER_REGISTERS());
    mcx_dump(occasion, 0);
}

static void finish(void)
{
    write_now(MCX_AT_END);
}

// At exit there is a profile already, without the time that the sanitizer has taken to report.
static void on_report(void)
{
    if (!exiting)
        finish();
}

bool mcx_has_sanitizer(void)
{
    return on_sanitizer_death;
}

// Setting up descriptors and arguments is no work. The child's time includes its copying of pages.
static bool has_worked(const struct mcx_thread *thread)
{
    enum { FEW_CALLS = 500, SHORT_NS = 8000000 };
    return mcx_calls_made(&thread->records) > FEW_CALLS ||
           mcx_sys_clock(CLOCK_PROCESS_CPUTIME_ID) > SHORT_NS;
}

void mcx_before_exec(void)
{
    // A vfork child has its parent's state.
    if (!mcx_owns_profile())
        return;
    const struct mcx_thread *thread = mcx_thread_peek();
    if (!mcx_process_was_forked() || (thread && has_worked(thread)))
        write_now(MCX_BEFORE_EXEC);
}

static void after_destructors(void *unused)
{
    (void)unused;
    finish();
}

// A handler that a destructor registers runs after all the destructors.
__attribute__((destructor)) static void among_destructors(void)
{
    if (register_exit_handler(after_destructors, NULL, NULL) != 0)
        finish();
}

MCX_EXPORT_WEAK void _exit(int status)
{
    finish();
    for (;;)
        MCX_SYS(exit_group, status);
}

MCX_EXPORT_WEAK void _Exit(int status)
{
    _exit(status);
}

static void note_exit(void *unused)
{
    (void)unused;
    exiting = true;
    // Its own exit handler comes later, and may end the process there and then.
    if (mcx_has_sanitizer())
        write_now(MCX_NEAR_END);
}

void mcx_endings_watch_exit(void)
{
    register_exit_handler(note_exit, NULL, NULL);
}

bool mcx_exit_has_begun(void)
{
    return exiting;
}

static void on_dump_signal(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
    mcx_dump(MCX_ON_REQUEST, 0);
}

// The signal is sent again as it came, and is fatal as soon as this returns to where it struck.
static void on_fatal_signal(int signal, siginfo_t *info, void *context)
{
    (void)context;
    struct sigaction current;
    // A program that has chained to this handler from its own has dealt with the signal.
    if (sigaction(signal, NULL, &current) == 0 && current.sa_sigaction != on_fatal_signal)
        return;
    mcx_dump(MCX_AT_END, signal);
    sigaction(signal, &(const struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (MCX_SYS(rt_tgsigqueueinfo, mcx_pid(), mcx_tid(), signal, info) != 0)
        MCX_SYS(tgkill, mcx_pid(), mcx_tid(), signal);
}

static void handle(int signal, void (*handler)(int, siginfo_t *, void *))
{
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(signal, &action, NULL);
}

void mcx_endings_start(void)
{
    static const int fatal_signals[] = {SIGABRT, SIGSEGV, SIGBUS,  SIGFPE, SIGILL,  SIGTRAP,
                                        SIGSYS,  SIGINT,  SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};
    (void)at_quick_exit(finish);
    if (mcx_has_sanitizer())
        on_sanitizer_death(on_report);
    if (mcx_options->dump_signal)
        handle(mcx_options->dump_signal, on_dump_signal);
    for (size_t i = 0; mcx_options->catch_signals && i < MCX_COUNT_OF(fatal_signals); i++) {
        struct sigaction current;
        if (sigaction(fatal_signals[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            handle(fatal_signals[i], on_fatal_signal);
    }
}
