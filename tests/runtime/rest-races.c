// Many threads block, and each gets a signal of its own just as it would write a checkpoint. Some
// are cancelled then instead, and the whole process is stopped for a moment. Prints how many calls
// did not end as they would unprofiled: `rest-races interrupt|restart`, by the handler's flags.
#include "../programs/scenario.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>

enum { POLL, SLEEP, SELECT, EPOLL, READ, CONDITION, KINDS };
enum { SIGNALLED = 10 * KINDS, CANCELLED = KINDS, LIMIT_SECONDS = 3, PATIENCE_US = 250000 };

static int ends[2];
static bool restarting;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static bool released;
static int wrong;
static __thread volatile sig_atomic_t signals;

KEEP void on_signal(int number)
{
    (void)number;
    signals++;
}

KEEP void unlock(void *unused)
{
    (void)unused;
    CHECK(pthread_mutex_unlock(&mutex) == 0);
}

KEEP bool wakes_only_when_released(void)
{
    CHECK(pthread_mutex_lock(&mutex) == 0);
    pthread_cleanup_push(unlock, NULL);
    while (!released)
        CHECK(pthread_cond_wait(&condition, &mutex) == 0);
    pthread_cleanup_pop(1);
    return true;
}

// Returns whether the call has ended as a signal should end it.
KEEP bool block(long kind)
{
    struct timespec limit = {LIMIT_SECONDS, 0};
    struct epoll_event event;
    char byte;
    switch (kind) {
    case POLL:
        return poll(NULL, 0, LIMIT_SECONDS * 1000) == -1 && errno == EINTR;
    case SLEEP:
        return nanosleep(&limit, &limit) == -1 && errno == EINTR && limit.tv_sec < LIMIT_SECONDS;
    case SELECT:
        return select(0, NULL, NULL, NULL, &(struct timeval){LIMIT_SECONDS, 0}) == -1;
    case EPOLL:
        return epoll_wait(epoll_create1(0), &event, 1, LIMIT_SECONDS * 1000) == -1;
    case READ:
        return read(ends[0], &byte, 1) == (restarting ? 0 : -1);
    default:
        return wakes_only_when_released();
    }
}

KEEP void *be_signalled(void *argument)
{
    const long number = (long)argument, us = PATIENCE_US - 100 + number / KINDS * 100;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGUSR1};
    timer_t timer;
    sigset_t mask;
    event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
    CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, us * 1000}}, NULL) == 0);
    const bool right = block(number % KINDS);
    CHECK(pthread_sigmask(SIG_BLOCK, NULL, &mask) == 0);
    __sync_fetch_and_add(&wrong, !right || signals != 1 || sigismember(&mask, SIGUSR1));
    return NULL;
}

KEEP void *be_cancelled(void *kind)
{
    block((long)kind);
    return NULL;
}

// A sleep that is stopped and continued goes on, with no signal to show for it.
KEEP void sleep_through_stop(void)
{
    const pid_t parent = getpid(), child = fork();
    if (child == 0) {
        sleep_ms(PATIENCE_US / 1000);
        CHECK(kill(parent, SIGSTOP) == 0 && usleep(20000) == 0 && kill(parent, SIGCONT) == 0);
        _exit(0);
    }
    wrong += usleep(2 * PATIENCE_US) != 0;
    wrong += status_of(child) != 0;
}

int main(int argc, char **argv)
{
    pthread_t threads[SIGNALLED + CANCELLED];
    CHECK(argc == 2 && pipe(ends) == 0);
    restarting = strcmp(argv[1], "restart") == 0;
    handle(SIGUSR1, on_signal, restarting ? SA_RESTART : 0);
    sleep_through_stop();
    for (long i = 0; i < SIGNALLED; i++)
        threads[i] = start_thread(be_signalled, (void *)i);
    for (long i = 0; i < CANCELLED; i++)
        threads[SIGNALLED + i] = start_thread(be_cancelled, (void *)i);
    sleep_ms(PATIENCE_US / 1000);
    for (int i = SIGNALLED; i < SIGNALLED + CANCELLED; i++)
        CHECK(pthread_cancel(threads[i]) == 0);
    for (int i = SIGNALLED; i < SIGNALLED + CANCELLED; i++)
        __sync_fetch_and_add(&wrong, join_thread(threads[i]) != PTHREAD_CANCELED);

    sleep_ms(2 * PATIENCE_US / 1000);
    CHECK(close(ends[1]) == 0 && pthread_mutex_lock(&mutex) == 0);
    released = true;
    CHECK(pthread_cond_broadcast(&condition) == 0 && pthread_mutex_unlock(&mutex) == 0);
    for (int i = 0; i < SIGNALLED; i++)
        join_thread(threads[i]);
    printf("%d\n", wrong);
}
