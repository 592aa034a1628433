#include "libmcount/life/endings.h"

#include <stdlib.h>

#include "libmcount/base/options.h"
#include "libmcount/base/process.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/tuning.h"
#include "libmcount/life/fatal_signals.h"
#include "libmcount/life/standins.h"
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
    mcx_fatal_signals_give_way();
}

void mcx_before_exit(void)
{
    write_now(MCX_AT_END);
}

// At exit there is a profile already, without the time that the sanitizer has taken to report.
static void on_report(void)
{
    if (!exiting)
        mcx_before_exit();
}

bool mcx_has_sanitizer(void)
{
    return on_sanitizer_death;
}

// Setting up descriptors and arguments is no work. The child's time includes its copying of pages.
static bool has_worked(const struct mcx_thread *thread)
{
    return mcx_calls_made(&thread->records) > MCX_FEW_CHILD_CALLS;
}

bool mcx_deserves_profile(void)
{
    // A vfork child has its parent's state.
    if (!mcx_owns_profile())
        return false;
    const struct mcx_thread *thread = mcx_thread_peek();
    return !mcx_process_was_forked() || (thread && has_worked(thread)) ||
           mcx_sys_clock(CLOCK_PROCESS_CPUTIME_ID) > MCX_SHORT_CHILD_NS;
}

void mcx_before_exec(void)
{
    if (mcx_deserves_profile())
        write_now(MCX_BEFORE_EXEC);
}

static void after_destructors(void *unused)
{
    (void)unused;
    mcx_before_exit();
}

// A handler that a destructor registers runs after all the destructors.
__attribute__((destructor)) static void among_destructors(void)
{
    if (register_exit_handler(after_destructors, NULL, NULL) != 0)
        mcx_before_exit();
}

MCX_DEFINE_STANDIN(void, _exit, (int status))
{
    mcx_before_exit();
    MCX_TARGET(_exit)(status);
}

MCX_DEFINE_STANDIN(void, _Exit, (int status))
{
    mcx_before_exit();
    MCX_TARGET(_Exit)(status);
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

void mcx_endings_start(void)
{
    (void)at_quick_exit(mcx_before_exit);
    if (mcx_has_sanitizer())
        on_sanitizer_death(on_report);
    if (mcx_options->dump_signal) {
        struct sigaction action = {.sa_sigaction = on_dump_signal,
                                   .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
        sigfillset(&action.sa_mask);
        mcx_libc_sigaction(mcx_options->dump_signal, &action, NULL);
    }
    mcx_fatal_signals_start();
}
