#include "libmcount/life/fatal_signals.h"

#include <ucontext.h>

#include "libmcount/base/options.h"
#include "libmcount/base/process.h"
#include "libmcount/base/sys.h"
#include "libmcount/life/endings.h"
#include "libmcount/life/standins.h"
#include "libmcount/output/dump.h"
#include "libmcount/track/local.h"

enum { SIGNALS = 32 };

// Sets of signals, with a bit for each number.
#define FAULTS (1U << SIGSEGV | 1U << SIGBUS | 1U << SIGFPE | 1U << SIGILL)
#define CRASHES (FAULTS | 1U << SIGABRT | 1U << SIGTRAP | 1U << SIGSYS)
#define REQUESTS                                                                                   \
    (1U << SIGINT | 1U << SIGTERM | 1U << SIGHUP | 1U << SIGQUIT | 1U << SIGPIPE | 1U << SIGALRM | \
     1U << SIGUSR1 | 1U << SIGUSR2 | 1U << SIGXCPU)

static unsigned caught;
static int dying_pid;
static uint32_t handler_changes = 1;

// The default action as the program last left it, with its flags and mask.
static struct sigaction defaults[SIGNALS];

static void on_fatal_signal(int number, siginfo_t *info, void *context);

static bool is_among(unsigned set, int number)
{
    return number > 0 && number < SIGNALS && set >> number & 1;
}

static bool is_ours(sighandler_t handler)
{
    return (uintptr_t)handler == (uintptr_t)on_fatal_signal;
}

static struct sigaction action_of(int number)
{
    struct sigaction action = {.sa_handler = SIG_IGN};
    mcx_libc_sigaction(number, NULL, &action);
    return action;
}

static void catch_if_default(int number)
{
    // The first process of a container ignores the signals for which it has no handler.
    if (!is_among(caught, number) || mcx_process_id() == 1 ||
        action_of(number).sa_handler != SIG_DFL)
        return;
    struct sigaction old,
        ours = {.sa_sigaction = on_fatal_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    __builtin_memset(&ours.sa_mask, 0xff, sizeof ours.sa_mask);
    if (mcx_libc_sigaction(number, &ours, &old) != 0)
        return;
    // Another thread may have set a handler just now.
    if (old.sa_handler == SIG_DFL)
        defaults[number] = old;
    else
        mcx_libc_sigaction(number, &old, NULL);
}

void mcx_fatal_signals_start(void)
{
    caught = mcx_options->catch_signals ? CRASHES | REQUESTS : 0;
    for (int number = 1; number < SIGNALS; number++)
        catch_if_default(number);
}

void mcx_fatal_signals_release(void)
{
    for (int number = 1; number < SIGNALS; number++)
        if (is_among(caught, number) && is_ours(action_of(number).sa_handler))
            mcx_libc_sigaction(number, &defaults[number], NULL);
    caught = 0;
}

bool mcx_fatal_signals_can_live_with(const struct mcx_filter *filter)
{
    static const long needed[] = {SYS_rt_sigaction, SYS_getpid, SYS_gettid, SYS_tgkill};
    const long arguments[6] = {mcx_pid(), mcx_tid(), SIGTERM};
    for (size_t i = 0; i < MCX_COUNT_OF(needed); i++)
        if (!mcx_seccomp_allows(filter, needed[i], arguments))
            return false;
    return true;
}

void mcx_fatal_signals_give_way(void)
{
    // The wait has an end, as a debugger may discard the signal.
    if (MCX_LOAD(dying_pid) == mcx_pid())
        MCX_SYS(nanosleep, (&(const struct mcx_timespec){2, 0}), NULL);
}

static void write_profile(void *number)
{
    mcx_dump(MCX_AT_END, *(const int *)number);
}

static void prepare_to_die(int number)
{
    // The program's own alternate stack may be too small for the writer.
    static char stack[64 << 10] __attribute__((aligned(64)));
    if (mcx_deserves_profile()) {
        const int pid = mcx_pid();
        if (__atomic_exchange_n(&dying_pid, pid, __ATOMIC_ACQ_REL) != pid) {
            mcx_arch_call_on_stack(write_profile, &number, stack + sizeof stack);
        } else {
            write_profile(&number);
            mcx_fatal_signals_give_way();
        }
    }
    mcx_libc_sigaction(number, &defaults[number], NULL);
}

// The signal is sent again as it came, and is fatal as soon as this returns to where it struck.
static void on_fatal_signal(int number, siginfo_t *info, void *context)
{
    const struct sigaction action = action_of(number);
    // Code that no stand-in covers may have found this handler, and call it from its own.
    const bool chained = !is_ours(action.sa_handler) && action.sa_handler != SIG_DFL;
    const bool described = !chained && action.sa_flags & SA_SIGINFO;
    if (!is_among(FAULTS, number) && (chained || mcx_pid() == 1))
        return;
    prepare_to_die(number);
    if (described) {
        // No other signal may come first, and the mask from before a sigsuspend may block this one.
        const uint64_t others = ~mcx_signal_bit(number);
        __builtin_memcpy(&((ucontext_t *)context)->uc_sigmask, &others, sizeof others);
        // A bad address strikes again by itself. Emulators cannot be sent such a signal.
        if (number == SIGSEGV && info->si_code > 0 && info->si_code <= SEGV_ACCERR &&
            !mcx_sys_readable((uintptr_t)info->si_addr & -sizeof(int)))
            return;
    }
    if (!described || MCX_SYS(rt_tgsigqueueinfo, mcx_pid(), mcx_tid(), number, info) != 0)
        MCX_SYS(tgkill, mcx_pid(), mcx_tid(), number);
}

// A vfork child shares its parent's memory, and writes no profile.
static void catch_again(int number)
{
    if (is_among(caught, number) && mcx_owns_profile())
        catch_if_default(number);
}

enum mcx_handlers mcx_program_handlers(void)
{
    static uint32_t known; // the answer in the low two bits, and above them the changes by then
    const uint32_t changes = MCX_LOAD(handler_changes) << 2;
    uint32_t answer = MCX_LOAD(known);
    if ((answer & ~3U) != changes)
        MCX_STORE(known, answer = changes | mcx_signal_survey((uintptr_t)on_fatal_signal));
    return answer & 3;
}

int mcx_sigaction(__typeof__(sigaction) *real, int number, const struct sigaction *wanted,
                  struct sigaction *old)
{
    const int result = real(number, wanted, old);
    if (wanted)
        MCX_FETCH_ADD(handler_changes, 1);
    if (result != 0)
        return result;
    if (old && is_ours(old->sa_handler))
        *old = defaults[number % SIGNALS];
    if (wanted)
        catch_again(number);
    return 0;
}

sighandler_t mcx_signal(__typeof__(signal) *real, int number, sighandler_t wanted)
{
    const sighandler_t old = real(number, wanted);
    MCX_FETCH_ADD(handler_changes, 1);
    if (wanted == SIG_DFL)
        catch_again(number);
    return is_ours(old) ? SIG_DFL : old;
}

MCX_DEFINE_STANDIN(int, sigaction,
                   (int number, const struct sigaction *wanted, struct sigaction *old))
{
    return mcx_sigaction(MCX_TARGET(sigaction), number, wanted, old);
}

#define LIKE_SIGNAL(name)                                                                          \
    MCX_DEFINE_STANDIN(sighandler_t, name, (int number, sighandler_t wanted))                      \
    {                                                                                              \
        return mcx_signal(MCX_TARGET(name), number, wanted);                                       \
    }
LIKE_SIGNAL(signal)
LIKE_SIGNAL(bsd_signal)
LIKE_SIGNAL(sysv_signal)
LIKE_SIGNAL(__sysv_signal)
LIKE_SIGNAL(sigset)

MCX_DEFINE_STANDIN(int, siginterrupt, (int number, int interrupt))
{
    const int result = MCX_TARGET(siginterrupt)(number, interrupt);
    MCX_FETCH_ADD(handler_changes, 1);
    return result;
}

// The kernel takes away a handler that has SA_RESETHAND, which then often raises its signal again.
MCX_DEFINE_STANDIN(int, raise, (int number))
{
    catch_again(number);
    return MCX_TARGET(raise)(number);
}

// A process that kills itself never returns from the call. With a handler in place it could, while
// another thread took the signal.
MCX_DEFINE_STANDIN(int, kill, (pid_t pid, int number))
{
    if (is_among(caught, number) && (pid == 0 || pid == mcx_pid()) && mcx_pid() != 1) {
        catch_again(number);
        const uint64_t mask = mcx_sys_block_signals();
        if (!(mask & mcx_signal_bit(number)) && is_ours(action_of(number).sa_handler))
            prepare_to_die(number);
        mcx_sys_restore_signals(mask);
    }
    return MCX_TARGET(kill)(pid, number);
}
