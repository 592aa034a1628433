#include "libmcount/life/rests.h"

#include <asm/ioctls.h>
#include <asm/termbits.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <pthread.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "libmcount/base/process.h"
#include "libmcount/base/timer.h"
#include "libmcount/base/tuning.h"
#include "libmcount/code/modules.h"
#include "libmcount/life/checkpoints.h"
#include "libmcount/life/fatal_signals.h"
#include "libmcount/sampling/alarm.h"
#include "libmcount/track/recovery.h"
#include "libmcount/track/stack.h"
#include "libmcount/track/waiting.h"

// How a thread comes to write while it waits. A call that is not listed never does.
enum way {
    NEVER,
    LOCKING,    // it tries for the mutex with a time limit
    POLLING,    // it waits in parts: see polling.h
    ALARM,      // in a signal handler, after which libc goes on with the call
    RESTARTING, // the same, but the kernel does, so the program's handlers must all let it
    READING,    // the same, if the descriptor has no time limit, and waits for a single byte
};

static const struct manner {
    uint8_t way;
    uint8_t flags; // which argument has those of recv, counting from 1
} manners[MCX_ENTRIES] = {
#define CALL(name, ...) [MCX_ENTRY_##name] = {.way = __VA_ARGS__}
    CALL(pthread_mutex_lock, LOCKING),
    CALL(clock_nanosleep, POLLING),
    CALL(epoll_pwait, POLLING),
    CALL(epoll_wait, POLLING),
    CALL(nanosleep, POLLING),
    CALL(pause, POLLING),
    CALL(poll, POLLING),
    CALL(__poll_chk, POLLING),
    CALL(ppoll, POLLING),
    CALL(pselect, POLLING),
    CALL(select, POLLING),
    CALL(sigsuspend, POLLING),
    CALL(sleep, POLLING),
    CALL(usleep, POLLING),
    CALL(cnd_timedwait, ALARM),
    CALL(cnd_wait, ALARM),
    CALL(pthread_barrier_wait, ALARM),
    CALL(pthread_cond_clockwait, ALARM),
    CALL(pthread_cond_timedwait, ALARM),
    CALL(pthread_cond_wait, ALARM),
    CALL(pthread_join, ALARM),
    CALL(pthread_mutex_timedlock, ALARM),
    CALL(pthread_timedjoin_np, ALARM),
    CALL(thrd_join, ALARM),
    CALL(sem_wait, RESTARTING),
    CALL(wait, RESTARTING),
    CALL(wait4, RESTARTING),
    CALL(waitid, RESTARTING),
    CALL(waitpid, RESTARTING),
    CALL(accept, READING),
    CALL(accept4, READING),
    CALL(read, READING),
    CALL(__read_chk, READING),
    CALL(readv, READING),
    CALL(recv, READING, .flags = 4),
    CALL(__recv_chk, READING, .flags = 5),
    CALL(recvfrom, READING, .flags = 4),
    CALL(recvmsg, READING, .flags = 3),
#undef CALL
};

static uint64_t paid_until __attribute__((aligned(8))); // by the timer

static __thread uint64_t blocked_at __attribute__((tls_model("initial-exec")));

static bool can_afford(uint64_t now)
{
    return (int64_t)(now - mcx_load_64(&paid_until)) >= 0;
}

// Being put off the CPU meanwhile is no cost.
static void pay_since(uint64_t start)
{
    enum { DEAREST_NS = 20000 };
    const uint64_t now = mcx_timer_read();
    const uint64_t cost = mcx_min(mcx_excess(now, start), mcx_ticks_from_ns(DEAREST_NS));
    paid_until = mcx_max(paid_until, mcx_excess(now, mcx_ticks_from_ns(MCX_REST_SAVING_NS))) +
                 cost * MCX_TIME_PER_REST;
}

// Returns how long to wait before doing so again, or 0.
static uint64_t write_at_rest(struct mcx_thread *thread, const struct mcx_registers *registers)
{
    const struct mcx_waiting *waiting = &thread->waiting;
    if (waiting->call && !waiting->path && !thread->stack.jumped)
        mcx_waiting_in_call(thread, waiting->call, waiting->called_at,
                            mcx_recovery_find_path(thread, registers));
    mcx_stack_settle(thread);
    mcx_checkpoints_at_rest(blocked_at);
    mcx_stack_discount(thread);
    return mcx_checkpoints_patience_ns(blocked_at);
}

static MCX_NOINLINE uint64_t between_waits(void *thread)
{
    return write_at_rest(thread, &MCX_CALLER_REGISTERS());
}

static uint64_t on_alarm(struct mcx_thread *thread, const void *context)
{
    const struct mcx_registers registers = mcx_arch_signal_registers(context);
    return write_at_rest(thread, &registers);
}

static long call(enum mcx_standin entry, const long *words)
{
    return ((long (*)(long, long, long, long, long, long))mcx_targets[entry])(
        words[0], words[1], words[2], words[3], words[4], words[5]);
}

// The other ways make a call of libc's in place of the program's, which would pass over a library
// that stands in front of that one.
static bool leads_to_libc(enum mcx_standin entry)
{
    static enum { UNKNOWN, NO, YES } answers[MCX_ENTRIES];
    if (!answers[entry]) {
        const struct mcx_module *module = mcx_module_at_without_lock(mcx_targets[entry]);
        // Before glibc 2.34, some are libpthread's.
        answers[entry] =
            module == mcx_module_at_without_lock((uintptr_t)gnu_get_libc_version) ||
                    module == mcx_module_at_without_lock((uintptr_t)pthread_getconcurrency)
                ? YES
                : NO;
    }
    return answers[entry] == YES;
}

// This takes no more system calls than the plain lock, so every deadlock is written.
static int lock(struct mcx_thread *thread, pthread_mutex_t *mutex, uint64_t patience_ns)
{
    enum { SECOND = 1000000000 };
    for (; patience_ns; patience_ns = between_waits(thread)) {
        const uint64_t end_ns = mcx_timer_of_day() + patience_ns;
        const struct timespec end = {(time_t)(end_ns / SECOND), (long)(end_ns % SECOND)};
        const int result = MCX_REAL(pthread_mutex_timedlock)(mutex, &end);
        if (result != ETIMEDOUT)
            return result;
    }
    return (int)call(MCX_ENTRY_pthread_mutex_lock, (const long[MCX_WAIT_WORDS]){(long)mutex});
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
    if (!S_ISCHR(status.mode))
        return S_ISFIFO(status.mode);
    terminal.c_lflag = terminal.c_cc[VMIN] = 0;
    return MCX_SYS(ioctl, descriptor, TCGETS, &terminal) == 0 &&
           (terminal.c_lflag & ICANON || terminal.c_cc[VMIN] == 1);
}

// A signal that came during the alarm's handler would find the call restarted already.
static bool may_ring_in(struct manner manner, const long *words)
{
    if (manner.flags && words[manner.flags - 1] & (MSG_WAITALL | MSG_DONTWAIT))
        return false;
    return manner.way == ALARM || (mcx_program_handlers() != MCX_SOME_INTERRUPT &&
                                   (manner.way == RESTARTING || waits_plainly((int)words[0])));
}

static MCX_NOINLINE long call_with_alarm(struct mcx_thread *thread, enum mcx_standin entry,
                                         const long *words, uint64_t patience_ns)
{
    const bool set =
        may_ring_in(manners[entry], words) && mcx_alarm_set(thread, patience_ns, on_alarm);
    pay_since(thread->waiting.called_at);
    const long result = call(entry, words);
    if (set) {
        const uint64_t start = mcx_timer_read();
        mcx_alarm_cancel();
        pay_since(start);
    }
    return result;
}

// Linux gives a signal for the process to its first thread, and programs count on that to wake it.
// Between two parts, another thread would get the signal.
static bool is_awaiting_signals(const struct mcx_thread *thread)
{
    struct mcx_file_status tasks; // the directory has two links, and one for each thread
    return thread->identity.tid == mcx_process_id() && mcx_program_handlers() != MCX_NO_HANDLERS &&
           !(mcx_sys_status(AT_FDCWD, "/proc/self/task", &tasks) && tasks.links == 3);
}

static MCX_NOINLINE long call_in_parts(struct mcx_thread *thread, enum mcx_standin entry,
                                       const long *words, uint64_t patience_ns)
{
    struct mcx_polling polling;
    const bool begun =
        !is_awaiting_signals(thread) && mcx_polling_begin(&polling, entry, words, patience_ns);
    pay_since(thread->waiting.called_at);
    if (!begun)
        return call(entry, words);
    while (!mcx_polling_wait(&polling, patience_ns))
        if (patience_ns)
            patience_ns = between_waits(thread);
    const uint64_t start = mcx_timer_read();
    const long result = mcx_polling_end(&polling);
    pay_since(start);
    return result;
}

long mcx_call_and_rest(struct mcx_thread *thread, enum mcx_standin entry,
                       const long words[MCX_WAIT_WORDS])
{
    const enum way way = manners[entry].way;
    const uint64_t now = thread->waiting.called_at;
    // A signal handler may be making this call in the middle of another.
    mcx_alarm_cancel();
    const bool free = way == LOCKING || entry == MCX_ENTRY_sleep || entry == MCX_ENTRY_pause;
    const uint64_t patience_ns =
        free || (way != NEVER && can_afford(now)) ? mcx_checkpoints_patience_ns(now) : 0;
    if (!patience_ns)
        return call(entry, words);
    blocked_at = now;
    if (way >= ALARM && thread->sampler.state == MCX_SAMPLER_RUNNING)
        return call_with_alarm(thread, entry, words, patience_ns);
    if (way >= ALARM || !leads_to_libc(entry))
        return call(entry, words);
    return way == LOCKING ? lock(thread, (pthread_mutex_t *)words[0], patience_ns)
                          : call_in_parts(thread, entry, words, patience_ns);
}
