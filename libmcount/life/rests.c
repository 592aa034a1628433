#include "libmcount/life/rests.h"

#include <asm/ioctls.h>
#include <asm/termbits.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "libmcount/base/timer.h"
#include "libmcount/life/checkpoints.h"
#include "libmcount/sampling/alarm.h"
#include "libmcount/sampling/signal.h"
#include "libmcount/track/recovery.h"
#include "libmcount/track/stack.h"
#include "libmcount/track/waiting.h"

#define SECOND UINT64_C(1000000000)

// How a call is made again after the alarm. A call that is not listed might stop half done.
enum kind {
    NEVER,
    SAME,         // with the same arguments, if libc or the kernel has not seen to it
    DESCRIPTOR,   // the same, but only if its descriptor has no time limit, and waits for one byte
    MILLISECONDS, // the rest have a time limit, which is cut to what is left
    MICROSECONDS,
    SECONDS,
    TIMESPEC,
};

// Arguments are numbered from 1, and 0 is none.
static const struct manner {
    uint8_t kind;
    uint8_t limit;
    uint8_t remainder; // where a sleep that is interrupted says what is left
    uint8_t mask;      // of the signals that are blocked meanwhile
    uint8_t flags;     // those of recv
} manners[MCX_ENTRIES] = {
#define CALL(name, ...) [MCX_ENTRY_##name] = {.kind = __VA_ARGS__}
    CALL(cnd_timedwait, SAME),
    CALL(cnd_wait, SAME),
    CALL(flock, SAME),
    CALL(mq_receive, SAME),
    CALL(mq_timedreceive, SAME),
    CALL(msgrcv, SAME),
    CALL(pause, SAME),
    CALL(pthread_barrier_wait, SAME),
    CALL(pthread_cond_clockwait, SAME),
    CALL(pthread_cond_timedwait, SAME),
    CALL(pthread_cond_wait, SAME),
    CALL(pthread_join, SAME),
    CALL(pthread_mutex_lock, SAME),
    CALL(pthread_mutex_timedlock, SAME),
    CALL(pthread_timedjoin_np, SAME),
    CALL(select, SAME), // which has cut its own limit
    CALL(sem_clockwait, SAME),
    CALL(sem_timedwait, SAME),
    CALL(sem_wait, SAME),
    CALL(semop, SAME),
    CALL(sigsuspend, SAME, .mask = 1),
    CALL(system, SAME),
    CALL(thrd_join, SAME),
    CALL(wait, SAME),
    CALL(wait4, SAME),
    CALL(waitid, SAME),
    CALL(waitpid, SAME),
    CALL(sigwait, SAME, .mask = 1),
    CALL(sigwaitinfo, SAME, .mask = 1),
    CALL(accept, DESCRIPTOR),
    CALL(accept4, DESCRIPTOR),
    CALL(read, DESCRIPTOR),
    CALL(__read_chk, DESCRIPTOR),
    CALL(readv, DESCRIPTOR),
    CALL(recv, DESCRIPTOR, .flags = 4),
    CALL(__recv_chk, DESCRIPTOR, .flags = 5),
    CALL(recvfrom, DESCRIPTOR, .flags = 4),
    CALL(recvmsg, DESCRIPTOR, .flags = 3),
    CALL(epoll_pwait, MILLISECONDS, .limit = 4, .mask = 5),
    CALL(epoll_wait, MILLISECONDS, .limit = 4),
    CALL(poll, MILLISECONDS, .limit = 3),
    CALL(__poll_chk, MILLISECONDS, .limit = 3),
    CALL(usleep, MICROSECONDS, .limit = 1),
    CALL(sleep, SECONDS, .limit = 1),
    CALL(clock_nanosleep, TIMESPEC, .limit = 3, .remainder = 4),
    CALL(epoll_pwait2, TIMESPEC, .limit = 4, .mask = 5),
    CALL(nanosleep, TIMESPEC, .limit = 1, .remainder = 2),
    CALL(ppoll, TIMESPEC, .limit = 3, .mask = 4),
    CALL(__ppoll_chk, TIMESPEC, .limit = 3, .mask = 4),
    CALL(pselect, TIMESPEC, .limit = 5, .mask = 6),
    CALL(sigtimedwait, TIMESPEC, .limit = 3, .mask = 1),
#undef CALL
};

typedef long function(long, long, long, long, long, long);

static __thread struct {
    uint64_t blocked_at; // on the monotonic clock
    uint64_t paid_until; // the same: the system calls so far have used up the allowance until then
} own __attribute__((tls_model("initial-exec")));

static uint64_t ring(struct mcx_thread *thread, const void *context)
{
    const struct mcx_registers registers = mcx_arch_signal_registers(context);
    if (thread->waiting.call && !thread->stack.jumped)
        mcx_waiting_in_call(thread, thread->waiting.call, thread->waiting.called_at,
                            mcx_recovery_find_path(thread, &registers));
    mcx_stack_settle(thread);
    mcx_checkpoints_at_rest(own.blocked_at);
    mcx_stack_discount(thread);
    return mcx_checkpoints_patience_ns(own.blocked_at);
}

// A thread that waits all the time spends about 1% of its time on this, and goes without the rest.
static bool can_afford(uint64_t now, unsigned system_calls)
{
    enum { NS_PER_SYSTEM_CALL = 20000, BURST_NS = 50000000 };
    if (own.paid_until > now)
        return false;
    own.paid_until = mcx_max(own.paid_until, mcx_excess(now, BURST_NS)) +
                     (uint64_t)system_calls * NS_PER_SYSTEM_CALL;
    return true;
}

static bool socket_waits_plainly(int descriptor)
{
    long limit[2] = {0, 0};
    int least = 0;
    socklen_t limit_size = sizeof limit, least_size = sizeof least;
    return MCX_SYS(getsockopt, descriptor, SOL_SOCKET, SO_RCVTIMEO, limit, &limit_size) == 0 &&
           !limit[0] && !limit[1] &&
           MCX_SYS(getsockopt, descriptor, SOL_SOCKET, SO_RCVLOWAT, &least, &least_size) == 0 &&
           least <= 1;
}

static bool waits_plainly(int descriptor)
{
    struct mcx_file_status status;
    struct termios terminal;
    if (!mcx_sys_status(descriptor, "", &status))
        return false;
    if (S_ISSOCK(status.mode))
        return socket_waits_plainly(descriptor);
    // An eventfd and its kin have no type.
    if (!S_ISCHR(status.mode))
        return S_ISFIFO(status.mode) || !(status.mode & S_IFMT);
    terminal.c_lflag = terminal.c_cc[VMIN] = 0;
    return MCX_SYS(ioctl, descriptor, TCGETS, &terminal) == 0 &&
           (terminal.c_lflag & ICANON || terminal.c_cc[VMIN] == 1);
}

// A call that blocks the alarm's signal, or waits for it, must not have one.
static bool lets_alarm_in(long mask)
{
    enum { BITS = 8 * sizeof(long), BIT = MCX_SAMPLE_SIGNAL - 1 };
    const unsigned long *word = (const unsigned long *)mask + BIT / BITS;
    return !mask || (mcx_sys_readable((uintptr_t)word) && !(*word >> BIT % BITS & 1));
}

// UINT64_MAX for none, or for one that cannot be read until the kernel has.
static uint64_t limit_ns(struct manner manner, const long *words)
{
    const long limit = manner.limit ? words[manner.limit - 1] : 0;
    if (manner.kind == MILLISECONDS && (int)limit >= 0)
        return (uint64_t)(int)limit * 1000000;
    if (manner.kind == MICROSECONDS || manner.kind == SECONDS)
        return (unsigned)limit * (manner.kind == SECONDS ? SECOND : 1000);
    return UINT64_MAX;
}

static bool is_worth_an_alarm(struct manner manner, const long *words, uint64_t now)
{
    const uint64_t patience = mcx_checkpoints_patience_ns(now);
    if (!patience || patience >= limit_ns(manner, words) ||
        (manner.flags && words[manner.flags - 1] & (MSG_WAITALL | MSG_DONTWAIT)))
        return false;
    return can_afford(now, manner.kind == DESCRIPTOR ? 6 : 2) &&
           (manner.kind != DESCRIPTOR || waits_plainly((int)words[0])) &&
           (!manner.mask || lets_alarm_in(words[manner.mask - 1]));
}

static struct manner manner_of(enum mcx_standin entry, const long *words)
{
    if (entry != MCX_ENTRY_clock_nanosleep)
        return manners[entry];
    const clockid_t clock = (clockid_t)words[0];
    if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC)
        return (struct manner){.kind = NEVER};
    return (int)words[1] & TIMER_ABSTIME ? (struct manner){.kind = SAME} : manners[entry];
}

// One blocking call of the program's, which may take several of libc's.
struct call {
    enum mcx_standin entry;
    struct manner manner;
    long *words;
    uint64_t began;
    uint64_t limit_ns;
    const struct timespec *limit;
    struct timespec left, remainder;
};

static void cut_limit(struct call *call)
{
    // A limit of centuries is as good as none.
    if (call->limit && (uint64_t)call->limit->tv_sec < UINT64_MAX / SECOND / 2)
        call->limit_ns = (uint64_t)call->limit->tv_sec * SECOND + (uint64_t)call->limit->tv_nsec;
    if (call->limit_ns == UINT64_MAX)
        return;
    const uint64_t left = mcx_excess(call->limit_ns, mcx_timer_system() - call->began);
    const uint64_t unit = call->manner.kind == MILLISECONDS ? 1000000 : 1000;
    call->left = (struct timespec){(time_t)(left / SECOND), (long)(left % SECOND)};
    call->words[call->manner.limit - 1] =
        call->limit ? (long)&call->left : (long)((left + unit - 1) / unit);
}

// Returns whether the call has failed with EINTR.
static bool make(struct call *call, bool again, long *result)
{
    const long *words = call->words;
    if (call->manner.kind == SECONDS && again) {
        // The runtime's own import leads to the stand-in, wherever there is one.
        __typeof__(&nanosleep) real = (__typeof__(&nanosleep))mcx_targets[MCX_ENTRY_nanosleep];
        const bool failed = (real ? real : nanosleep)(&call->left, &call->remainder) != 0;
        *result = failed ? (long)call->remainder.tv_sec : 0;
        return failed;
    }
    *result = ((function *)mcx_targets[call->entry])(words[0], words[1], words[2], words[3],
                                                     words[4], words[5]);
    if (call->entry == MCX_ENTRY_clock_nanosleep)
        return (int)*result == EINTR;
    return errno == EINTR && (call->manner.kind == SECONDS || (int)*result == -1);
}

// The program's own remainder is written only if a signal of its own ends the sleep.
static MCX_NOINLINE long call_with_alarm(const struct mcx_thread *thread, struct call *call)
{
    const int old_errno = errno;
    const struct manner manner = call->manner;
    long *remainder = manner.remainder ? &call->words[manner.remainder - 1] : NULL;
    struct timespec *const wanted = remainder ? (struct timespec *)*remainder : NULL;
    if (wanted)
        *remainder = (long)&call->remainder;
    call->limit_ns = limit_ns(manner, call->words);
    call->limit = manner.kind == TIMESPEC ? (void *)call->words[manner.limit - 1] : NULL;
    for (bool again = false;; again = true) {
        const uint64_t patience = mcx_checkpoints_patience_ns(call->began);
        long result;
        own.blocked_at = call->began;
        if (patience)
            mcx_alarm_set(thread, patience, ring);
        const bool interrupted = make(call, again, &result);
        if (!mcx_alarm_cancel() || !interrupted) {
            if (interrupted && wanted)
                *wanted = call->remainder;
            return result;
        }
        errno = old_errno;
        cut_limit(call);
    }
}

long mcx_call_and_rest(const struct mcx_thread *thread, enum mcx_standin entry,
                       long words[MCX_WAIT_WORDS])
{
    const struct manner manner = manner_of(entry, words);
    if (manner.kind != NEVER && thread->sampler.state == MCX_SAMPLER_RUNNING) {
        const uint64_t now = mcx_timer_system();
        if (is_worth_an_alarm(manner, words, now))
            return call_with_alarm(
                thread,
                &(struct call){.entry = entry, .manner = manner, .words = words, .began = now});
    }
    return ((function *)mcx_targets[entry])(words[0], words[1], words[2], words[3], words[4],
                                            words[5]);
}
