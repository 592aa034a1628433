#include "libmcount/life/sandbox.h"

#include <linux/seccomp.h>
#include <sys/prctl.h>

#include "libmcount/base/process.h"
#include "libmcount/base/seccomp.h"
#include "libmcount/life/fatal_signals.h"
#include "libmcount/life/standins.h"
#include "libmcount/sampling/signal.h"
#include "libmcount/track/local.h"

enum { SET_MODE_FILTER = 1 };

// NULL if there is no filter at that address, or if memory ran out.
static struct mcx_filter *copy_filter(uintptr_t program)
{
    struct sock_fprog header;
    if (!mcx_sys_peek(&header, program, sizeof header) || !header.len || header.len > BPF_MAXINSNS)
        return NULL;
    const size_t size = header.len * sizeof *header.filter;
    struct mcx_filter *filter = mcx_arena_take(&mcx_process_arena, sizeof *filter + size);
    if (!filter || !mcx_sys_peek(filter->code, (uintptr_t)header.filter, size))
        return NULL;
    filter->length = header.len;
    return filter;
}

// The sampler uses the two signals that glibc reserves, which only the kernel lets us name.
static void ignore_own_signals(void)
{
    const uintptr_t ignore[8] = {(uintptr_t)SIG_IGN};
    for (int number = MCX_SAMPLE_SIGNAL - 1; number <= MCX_SAMPLE_SIGNAL; number++)
        MCX_SYS(rt_sigaction, number, ignore, NULL, sizeof(uint64_t));
}

// The filter is obeyed from before the kernel has it, since it may apply to other threads at once.
static struct mcx_filter *expect_filter(long program)
{
    struct mcx_filter *filter = mcx_owns_profile() ? copy_filter((uintptr_t)program) : NULL;
    if (!filter)
        return NULL;
    if (!mcx_seccomp_allows_signals(filter))
        ignore_own_signals();
    if (!mcx_seccomp_allows_signals(filter) || !mcx_fatal_signals_can_live_with(filter))
        mcx_fatal_signals_release();
    mcx_seccomp_obey(filter);
    return filter;
}

int mcx_sandbox_prctl(mcx_prctl_function *real, int option, long a, long b, long c, long d)
{
    struct mcx_filter *filter =
        option == PR_SET_SECCOMP && a == SECCOMP_MODE_FILTER ? expect_filter(b) : NULL;
    const int result = real(option, a, b, c, d);
    if (filter && result < 0)
        mcx_seccomp_withdraw(filter);
    return result;
}

MCX_DEFINE_STANDIN(int, prctl, (int option, long a, long b, long c, long d))
{
    return mcx_sandbox_prctl((mcx_prctl_function *)mcx_targets[MCX_ENTRY_prctl], option, a, b, c,
                             d);
}

bool mcx_sandbox_is_request(long number, long first)
{
    return (number == SYS_prctl && (int)first == PR_SET_SECCOMP) ||
           (number == SYS_seccomp && (int)first == SET_MODE_FILTER);
}

long mcx_sandbox_request(long number, long a, long b, long c, long d, long e)
{
    struct mcx_filter *filter =
        number == SYS_seccomp || (int)b == SECCOMP_MODE_FILTER ? expect_filter(c) : NULL;
    const long result = mcx_arch_syscall(number, a, b, c, d, e, 0);
    if (filter && result < 0)
        mcx_seccomp_withdraw(filter);
    return mcx_sys_as_libc(result);
}
