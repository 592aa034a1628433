// A static link has no imports to bind, so libmcountx.a defines the functions that matter most to
// the profile. There, all of libc's exec functions come to the ones below.
#include <fcntl.h>

#include "libmcount/base/sys.h"
#include "libmcount/life/endings.h"
#include "libmcount/life/fatal_signals.h"
#include "libmcount/life/sandbox.h"
#include "libmcount/life/sigaltstack.h"

// Weak, since a program may define the name too.
#define DEFINE(type, name, parameters)                                                             \
    __attribute__((weak)) type static_##name parameters __asm__(#name);                            \
    type static_##name parameters

typedef char *const strings[];

DEFINE(void, _exit, (int status))
{
    mcx_before_exit();
    for (;;)
        mcx_arch_syscall(SYS_exit_group, status, 0, 0, 0, 0, 0);
}

DEFINE(void, _Exit, (int status))
{
    static__exit(status);
}

// The call is the program's, so its seccomp filter is not consulted.
static int ask_kernel(long number, long a, const void *b, const void *c, const void *d, long e)
{
    return (int)mcx_sys_as_libc(mcx_arch_syscall(number, a, (long)b, (long)c, (long)d, e, 0));
}

DEFINE(int, __execve, (const char *file, strings arguments, strings environment))
{
    mcx_before_exec();
    return ask_kernel(SYS_execve, (long)file, arguments, environment, NULL, 0);
}

DEFINE(int, execve, (const char *file, strings arguments, strings environment))
{
    return static___execve(file, arguments, environment);
}

#if __GLIBC_PREREQ(2, 34)
DEFINE(int, execveat,
       (int directory, const char *file, strings arguments, strings environment, int flags))
{
    mcx_before_exec();
    return ask_kernel(SYS_execveat, directory, file, arguments, environment, flags);
}
#endif

#if __GLIBC_PREREQ(2, 27)
DEFINE(int, fexecve, (int descriptor, strings arguments, strings environment))
{
    if (descriptor < 0 || !arguments || !environment)
        return (int)mcx_sys_as_libc(-EINVAL);
    mcx_before_exec();
    return ask_kernel(SYS_execveat, descriptor, "", arguments, environment, AT_EMPTY_PATH);
}
#endif

DEFINE(int, sigaction, (int number, const struct sigaction *wanted, struct sigaction *old))
{
    return mcx_sigaction(mcx_libc_sigaction, number, wanted, old);
}

DEFINE(sighandler_t, signal, (int number, sighandler_t wanted))
{
    return mcx_signal(ssignal, number, wanted);
}

// This is what `signal` means in strict ISO C.
DEFINE(sighandler_t, __sysv_signal, (int number, sighandler_t wanted))
{
    struct sigaction old,
        action = {.sa_handler = wanted, .sa_flags = (int)(SA_RESETHAND | SA_NODEFER)};
    if (wanted == SIG_ERR)
        return (sighandler_t)mcx_sys_as_libc(-EINVAL);
    return static_sigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

static int raw_sigaltstack(const stack_t *wanted, stack_t *old)
{
    return ask_kernel(SYS_sigaltstack, (long)wanted, old, NULL, NULL, 0);
}

DEFINE(int, sigaltstack, (const stack_t *wanted, stack_t *old))
{
    return mcx_sigaltstack(raw_sigaltstack, wanted, old);
}

static int raw_prctl(int option, long a, long b, long c, long d)
{
    return (int)mcx_sys_as_libc(mcx_arch_syscall(SYS_prctl, option, a, b, c, d, 0));
}

DEFINE(int, prctl, (int option, long a, long b, long c, long d))
{
    return mcx_sandbox_prctl((mcx_prctl_function *)(uintptr_t)raw_prctl, option, a, b, c, d);
}
