// Works, and then blocks for a second in the named call, which must end as it would unprofiled. The
// program leaves unseen, so its profile is what it wrote while it was blocked.
//
//     rests CALL [interrupt|restart|ignore]
//
// The second word has a signal arrive just as a checkpoint is being written, and says what it does.
#include "../programs/scenario.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/inotify.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#define SECOND INT64_C(1000000000)

static int ends[2];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static volatile sig_atomic_t signals;

KEEP void work(void)
{
    spin(1000);
}

UNHOOKED static void count_signal(int number)
{
    (void)number;
    signals++;
}

// A child sends `text` a byte at a time: the last after a second, and the rest at once.
UNHOOKED static void send_later(const char *text)
{
    CHECK(write(ends[1], text, strlen(text) - 1) >= 0);
    if (fork() != 0)
        return;
    sleep_ms(1000);
    CHECK(write(ends[1], text, 1) == 1);
    kill(getpid(), SIGKILL);
}

UNHOOKED static void *hold_for_a_second(void *held)
{
    CHECK(pthread_mutex_lock(&mutex) == 0);
    *(volatile bool *)held = true;
    // No stand-in sees this wait.
    syscall(SYS_nanosleep, &(struct timespec){1, 0}, NULL);
    CHECK(pthread_mutex_unlock(&mutex) == 0);
    return NULL;
}

UNHOOKED static void hold_mutex(void)
{
    static volatile bool held;
    start_thread(hold_for_a_second, (void *)&held);
    while (!held)
        sched_yield();
}

UNHOOKED static struct timespec in_a_second(void)
{
    const int64_t end = clock_ns(CLOCK_REALTIME) + SECOND;
    return (struct timespec){end / SECOND, end % SECOND};
}

#define CALL(name, expression)                                                                     \
    if (strcmp(call, name) == 0)                                                                   \
    return (expression)

// Each returns whether the call has done what it should, with no signal.
UNHOOKED static bool wait_for_time(const char *call)
{
    struct timespec second = {1, 0}, end = in_a_second();
    struct epoll_event event;
    CHECK(pthread_mutex_lock(&mutex) == 0);
    CALL("sleep", sleep(1) == 0 && errno == 0);
    CALL("usleep", usleep(1000000) == 0);
    CALL("nanosleep", nanosleep(&second, &second) == 0 && second.tv_sec == 1 && !second.tv_nsec);
    CALL("clock_nanosleep", clock_nanosleep(CLOCK_MONOTONIC, 0, &second, NULL) == 0);
    CALL("poll", poll(NULL, 0, 1000) == 0 && errno == 0);
    CALL("ppoll", ppoll(NULL, 0, &second, NULL) == 0);
    CALL("epoll_wait", epoll_wait(epoll_create1(0), &event, 1, 1000) == 0);
    CALL("pthread_mutex_timedlock", pthread_mutex_timedlock(&mutex, &end) == ETIMEDOUT);
    CALL("pthread_cond_timedwait", pthread_cond_timedwait(&condition, &mutex, &end) == ETIMEDOUT);
    return false;
}

UNHOOKED static bool wait_for(const char *call)
{
    const struct timeval second = {1, 0};
    struct timeval limit = {100, 0};
    char bytes[2];
    fd_set set;
    FD_ZERO(&set);
    FD_SET(ends[0], &set);
    errno = 0;
    CALL("read", (send_later("a"), read(ends[0], bytes, 2) == 1));
    CALL("select", (send_later("a"), select(ends[0] + 1, &set, NULL, NULL, &limit) == 1 &&
                                         FD_ISSET(ends[0], &set) && limit.tv_sec < 100));
    CALL("pthread_mutex_lock", (hold_mutex(), pthread_mutex_lock(&mutex) == 0));
    CALL("wait", (send_later("a"), wait(NULL) > 0));
    CALL("all", (send_later("ab"), recv(ends[0], bytes, 2, MSG_WAITALL) == 2));
    CALL("limited", setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &second, sizeof second) == 0 &&
                        read(ends[0], bytes, 1) == -1 && errno == EAGAIN);
    return wait_for_time(call);
}

KEEP bool blocked(const char *call)
{
    const bool right = wait_for(call);
    EFFECT();
    return right;
}

UNHOOKED static void *take_signals(void *unused)
{
    pause();
    return unused;
}

UNHOOKED static void signal_on_new_file(const char *call, const char *manner)
{
    const int watch = inotify_init1(0);
    if (watch < 0)
        exit(77);
    handle(SIGIO, strcmp(manner, "ignore") == 0 ? SIG_IGN : count_signal,
           strcmp(manner, "restart") == 0 ? SA_RESTART : 0);
    // A call that writes nothing gets the signal all the same.
    timer_t timer;
    CHECK(timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGIO}, &timer) == 0);
    if (strcmp(manner, "threaded") == 0)
        start_thread(take_signals, NULL);
    if (strcmp(call, "read") == 0 || strcmp(manner, "threaded") == 0)
        CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 800000000}}, NULL) == 0);
    CHECK(fcntl(watch, F_SETOWN, getpid()) == 0 && fcntl(watch, F_SETFL, O_ASYNC) == 0);
    CHECK(inotify_add_watch(watch, ".", IN_CREATE | IN_ONESHOT) >= 0);
}

int main(int argc, char **argv)
{
    CHECK(argc >= 2 && socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    for (int i = 0; i < 50; i++)
        work();
    if (argc > 2)
        signal_on_new_file(argv[1], argv[2]);
    const int64_t start = clock_ns(CLOCK_MONOTONIC);
    const bool right = blocked(argv[1]);
    const char *failure = errno == EINTR ? "interrupted" : "wrong";
    printf("%s %d %.3f\n", right ? "right" : failure, signals > 0,
           (double)(clock_ns(CLOCK_MONOTONIC) - start) / 1e9);
    CHECK(fflush(stdout) == 0);
    // No stand-in sees this, as one would see kill or raise.
    pthread_kill(pthread_self(), SIGKILL);
}
