#include "libmcount/life/polling.h"

#include <poll.h>
#include <pthread.h>
#include <sys/epoll.h>

#include "libmcount/base/sys.h"
#include "libmcount/base/timer.h"

#define MS UINT64_C(1000000)
#define SECOND (1000 * MS)
#define FOR_EVER UINT64_MAX
#define IS(name) (entry == MCX_ENTRY_##name)

// A limit of 0 leaves the call to libc, which also knows what to say of a bad one.
static uint64_t limit_at(long address, uint64_t unit_ns)
{
    const long *fields = (const long *)address;
    if (!address)
        return FOR_EVER;
    if (!mcx_sys_readable((uintptr_t)fields) || !mcx_sys_readable((uintptr_t)&fields[1]) ||
        (uint64_t)(unsigned long)fields[0] > INT32_MAX ||
        (unsigned long)fields[1] >= SECOND / unit_ns)
        return 0;
    return (uint64_t)fields[0] * SECOND + (uint64_t)fields[1] * unit_ns;
}

static uint64_t limit_of_ms(long word)
{
    return (int)word < 0 ? FOR_EVER : (uint64_t)(int)word * MS;
}

// The real-time clock may be set meanwhile, which an absolute sleep on it would follow.
static uint64_t limit_of_clock_sleep(const long *words)
{
    const clockid_t clock = (clockid_t)words[0];
    const bool absolute = (int)words[1] & TIMER_ABSTIME;
    if (!words[2] || (clock != CLOCK_MONOTONIC && (clock != CLOCK_REALTIME || absolute)))
        return 0;
    return mcx_excess(limit_at(words[2], 1), absolute ? mcx_timer_system() : 0);
}

static uint64_t limit_of(enum mcx_standin entry, const long *words)
{
    if (IS(sleep) || IS(usleep))
        return (unsigned)words[0] * (IS(sleep) ? SECOND : 1000);
    if (IS(nanosleep))
        return words[0] ? limit_at(words[0], 1) : 0;
    if (IS(clock_nanosleep))
        return limit_of_clock_sleep(words);
    if (IS(__poll_chk) && (unsigned long)words[3] / sizeof(struct pollfd) < (unsigned long)words[1])
        return 0;
    if (IS(poll) || IS(__poll_chk) || IS(epoll_wait) || IS(epoll_pwait))
        return limit_of_ms(words[IS(poll) || IS(__poll_chk) ? 2 : 3]);
    if (IS(ppoll))
        return limit_at(words[2], 1);
    if (IS(select) || IS(pselect))
        return (unsigned)words[0] <= FD_SETSIZE ? limit_at(words[4], IS(select) ? 1000 : 1) : 0;
    return IS(pause) || words[0] ? FOR_EVER : 0;
}

static const sigset_t *mask_of(enum mcx_standin entry, const long *words)
{
    if (IS(sigsuspend) || IS(ppoll))
        return (const sigset_t *)words[IS(ppoll) ? 3 : 0];
    return IS(epoll_pwait) || IS(pselect) ? (const sigset_t *)words[IS(pselect) ? 5 : 4] : NULL;
}

static size_t size_of_sets(const struct mcx_polling *polling)
{
    const enum mcx_standin entry = polling->entry;
    const size_t bits = 8 * sizeof(long);
    return IS(select) || IS(pselect)
               ? ((unsigned)polling->words[0] + bits - 1) / bits * sizeof(long)
               : 0;
}

bool mcx_polling_begin(struct mcx_polling *polling, enum mcx_standin entry, const long *words,
                       uint64_t least_ns)
{
    const uint64_t limit = limit_of(entry, words);
    if (limit <= least_ns)
        return false;
    polling->entry = entry;
    polling->words = words;
    // A part that runs out of time clears the sets.
    for (size_t i = 0, size = size_of_sets(polling); size && i < MCX_COUNT_OF(polling->sets); i++)
        if (words[1 + i] && !mcx_sys_peek(&polling->sets[i], (uintptr_t)words[1 + i], size))
            return false;
    polling->end_ns = limit == FOR_EVER ? FOR_EVER : mcx_timer_system() + limit;
    polling->old_errno = errno;
    polling->mask = mask_of(entry, words);
    pthread_testcancel();
    const uint64_t blocked = MCX_DEFERRABLE_SIGNALS & ~MCX_LIBC_SIGNALS;
    return MCX_SYS(rt_sigprocmask, SIG_BLOCK, &blocked, &polling->old_mask, sizeof blocked) == 0;
}

static int wait_once(const struct mcx_polling *polling, uint64_t ns)
{
    const enum mcx_standin entry = polling->entry;
    const long *words = polling->words;
    const struct timespec time = {(time_t)(ns / SECOND), (long)(ns % SECOND)};
    const struct timespec *limit = ns == FOR_EVER ? NULL : &time;
    // The kernel reads only the first 64 bits.
    const sigset_t *mask = polling->mask ? polling->mask : (const void *)&polling->old_mask;
    if (IS(epoll_wait) || IS(epoll_pwait))
        return MCX_REAL(epoll_pwait)((int)words[0], (void *)words[1], (int)words[2],
                                     limit ? (int)((ns + MS - 1) / MS) : -1, mask);
    if (IS(select) || IS(pselect))
        return MCX_REAL(pselect)((int)words[0], (void *)words[1], (void *)words[2],
                                 (void *)words[3], limit, mask);
    const bool polls = IS(poll) || IS(__poll_chk) || IS(ppoll);
    return MCX_REAL(ppoll)(polls ? (void *)words[0] : NULL, polls ? (nfds_t)words[1] : 0, limit,
                           mask);
}

static uint64_t time_left(const struct mcx_polling *polling)
{
    return polling->end_ns == FOR_EVER ? FOR_EVER : mcx_excess(polling->end_ns, mcx_timer_system());
}

// A part's time stands still while the process is stopped, and it may run over by a thousandth. So
// each takes only some of what is left.
bool mcx_polling_wait(struct mcx_polling *polling, uint64_t most_ns)
{
    enum { PARTS = 3, LAST_PART_NS = 40000000 };
    const uint64_t left = time_left(polling);
    const uint64_t share = left == FOR_EVER || left <= LAST_PART_NS ? left : left / PARTS;
    const uint64_t ns = most_ns ? mcx_min(most_ns, left) : share;
    polling->result = wait_once(polling, ns);
    if (polling->result != 0 || ns == left)
        return true;
    for (size_t i = 0, size = size_of_sets(polling); size && i < MCX_COUNT_OF(polling->sets); i++)
        if (polling->words[1 + i])
            __builtin_memcpy((void *)polling->words[1 + i], &polling->sets[i], size);
    return false;
}

static void store_time_left(const struct mcx_polling *polling, long address, uint64_t unit_ns)
{
    long *fields = (long *)address;
    if (!fields)
        return;
    const uint64_t left = time_left(polling);
    fields[0] = (long)(left / SECOND);
    fields[1] = (long)(left % SECOND / unit_ns);
}

long mcx_polling_end(struct mcx_polling *polling)
{
    const enum mcx_standin entry = polling->entry;
    const long *words = polling->words;
    const int error = polling->result < 0 ? errno : 0;
    if (IS(select))
        store_time_left(polling, words[4], 1000);
    else if (error && (IS(nanosleep) || (IS(clock_nanosleep) && !((int)words[1] & TIMER_ABSTIME))))
        store_time_left(polling, words[IS(nanosleep) ? 1 : 3], 1);
    const long seconds_left = IS(sleep) && error ? (long)(time_left(polling) / SECOND) : 0;
    mcx_sys_restore_signals(polling->old_mask);
    errno = error && !IS(clock_nanosleep) ? error : polling->old_errno;
    if (IS(sleep) || IS(clock_nanosleep))
        return IS(sleep) ? seconds_left : error;
    return polling->result;
}
