// Programs whose waits and durations are known. Each measures them itself, and states them in the
// file `truth`, so that they hold on a busy machine too.
#include "../programs/scenario.h"

#include <mcountx.h>
#include <sched.h>
#include <sys/syscall.h>

#define CALLS (1000000 * (long)stretched(10))

HELPER int64_t wall_ns(void)
{
    return clock_ns(CLOCK_MONOTONIC);
}

HELPER int64_t away_ns(void)
{
    return wall_ns() - thread_ns();
}

// States how much the statement adds to a clock.
#define STATE(name, clock, statement)                                                              \
    do {                                                                                           \
        const int64_t before = clock();                                                            \
        statement;                                                                                 \
        state_truth(name, clock() - before);                                                       \
    } while (0)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int channel[2];

KEEP static void *holder(void *unused)
{
    pthread_mutex_lock(&lock);
    sleep_ms(30);
    CHECK(write(channel[1], "", 1) == 1);
    sleep_ms(80);
    pthread_mutex_unlock(&lock);
    return unused;
}

KEEP static void reader(void)
{
    char byte;
    STATE(__func__, away_ns, CHECK(read(channel[0], &byte, 1) == 1));
}

KEEP static void locker(void)
{
    STATE(__func__, away_ns, pthread_mutex_lock(&lock));
    pthread_mutex_unlock(&lock);
}

KEEP static void sleeper(void)
{
    STATE(__func__, away_ns, sleep_ms(20));
}

KEEP static void worker(void)
{
    STATE(__func__, away_ns, burn(60));
}

KEEP static void blocking(void)
{
    CHECK(pipe(channel) == 0);
    const pthread_t thread = start_thread(holder, NULL);
    reader();
    locker();
    for (int i = 0; i < 3; i++) {
        sleeper();
        worker();
    }
    join_thread(thread);
}

KEEP static void napper(bool stalls)
{
    if (stalls)
        pthread_mutex_lock(&lock);
    else
        sleep_ms(4);
    EFFECT();
}

// Most of the function's waiting is in one call, and its longest wait is in another.
KEEP static void two_causes(void)
{
    for (int i = 0; i < 50; i++)
        napper(false);
    CHECK(pipe(channel) == 0);
    const pthread_t thread = start_thread(holder, NULL);
    reader();
    napper(true);
    join_thread(thread);
}

// The child takes the one CPU at each write, which itself never blocks.
KEEP static void preempted(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((unsigned)sched_getcpu(), &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0 && pipe(channel) == 0);
    if (fork() == 0) {
        close(channel[1]);
        for (char byte; read(channel[0], &byte, 1) == 1;)
            burn(1);
        syscall(SYS_exit, 0);
    }
    CHECK(nice(5) >= 0);
    for (int i = 0; i < 100; i++) {
        burn(1);
        CHECK(write(channel[1], "", 1) == 1);
    }
}

static bool unwrapped;

KEEP static void seldom_sleeps(long turn)
{
    const struct timespec time = {0, 5000000};
    if (turn % 400000 == 399999)
        STATE(__func__, away_ns,
              unwrapped ? syscall(SYS_nanosleep, &time, NULL) : nanosleep(&time, NULL));
}

KEEP static void never_sleeps(void)
{
    spin(3);
}

KEEP static void tiny_pair(void)
{
    for (long turn = 0, turns = CALLS; turn < turns; turn++) {
        seldom_sleeps(turn);
        never_sleeps();
    }
    EFFECT();
}

KEEP static void busy(void)
{
    while (thread_ns() < 400000000)
        for (int turn = 0; turn < 100000; turn++)
            never_sleeps();
}

KEEP static void varied(int64_t ns)
{
    for (const int64_t end = wall_ns() + ns; wall_ns() < end;)
        EFFECT();
}

static int by_value(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

enum { THREADS = 2, EACH = 1000 };

// One thread alone has the long calls.
KEEP static void *vary(void *place)
{
    int64_t *durations = place;
    const bool with_long_calls = durations[0];
    for (int i = 0; i < EACH; i++) {
        const int64_t start = wall_ns();
        varied(with_long_calls && i % 10 == 0 ? 700000 : 30000);
        durations[i] = wall_ns() - start;
    }
    return NULL;
}

KEEP static void spread(void)
{
    static int64_t durations[THREADS * EACH] = {true};
    for (int i = 0; i < THREADS; i++)
        join_thread(start_thread(vary, durations + (size_t)i * EACH));
    qsort(durations, (size_t)THREADS * EACH, sizeof *durations, by_value);
    state_truth("p50", durations[THREADS * EACH / 2]);
    state_truth("p99", durations[THREADS * EACH * 99 / 100 - 1]);
    state_truth("slowest", durations[THREADS * EACH - 1]);
}

KEEP static void early(void)
{
    varied(200000);
    EFFECT();
}

KEEP static void crowd(void)
{
    varied(300000);
    EFFECT();
}

KEEP static void crowded(void)
{
    early();
    for (int i = 0; i < 1500; i++)
        crowd();
    EFFECT();
}

KEEP static void lookup(bool stalls)
{
    if (stalls)
        STATE(__func__, wall_ns, burn(150));
}

KEEP static void stall(void)
{
    for (long i = 0; i < 1000000; i++)
        lookup(i == 900000);
    EFFECT();
}

KEEP static void last_of_chain(void)
{
    burn(20);
}

static volatile int jumps;

KEEP static void jumper(void)
{
    jumps++;
    last_of_chain();
}

KEEP static void chain(void)
{
    STATE("jumper", wall_ns, jumper());
}

KEEP static void reset(void)
{
    varied(100000000);
    STATE(__func__, wall_ns, (mcountx_reset(), varied(10000000)));
}

KEEP static void paused(void)
{
    STATE("varied", wall_ns, varied(5000000));
    mcountx_pause();
    varied(100000000);
    sleeper();
    mcountx_resume();
    EFFECT();
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } programs[] = {{"blocking", blocking}, {"tiny", tiny_pair},     {"spread", spread},
                    {"crowded", crowded},   {"stall", stall},        {"chain", chain},
                    {"reset", reset},       {"paused", paused},      {"busy", busy},
                    {"causes", two_causes}, {"preempted", preempted}};
    unwrapped = count > 2;
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
        if (strcmp(words[1], programs[i].name) == 0)
            programs[i].run();
    EFFECT();
}
