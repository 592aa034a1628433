// Does the steps that its arguments name, each of which makes a profile good or bad in one way.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define UNHOOKED __attribute__((no_instrument_function))
#define WHOLE __attribute__((noinline, used))

static volatile unsigned sink;
static double length = 0.1; // of each step, in seconds of CPU time

UNHOOKED static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#define REPEAT(times, statement)                                                                   \
    for (double end = cpu_seconds() + length; cpu_seconds() < end;)                                \
        for (int i = 0; i < (times); i++)                                                          \
    statement

WHOLE static void own(void)
{
    REPEAT(300000, sink++);
}

// Local and dotted, like the names that gcc gives its clones.
static void cloned(void) __asm__("cloned.isra.0");
WHOLE static void cloned(void)
{
    REPEAT(300000, sink += 2);
}

WHOLE static void library(void)
{
    static char zeros[1 << 20];
    REPEAT(16, sink = !memchr(zeros, (int)(sink | 1), sizeof zeros));
}

WHOLE static void leaf(void)
{
    sink = 0;
}

WHOLE static void tiny(void)
{
    REPEAT(10000, leaf());
}

WHOLE static void child(void)
{
    if (fork() == 0) {
        own();
        exit(0);
    }
    wait(NULL);
}

// What a kernel that ticks at 250 Hz once did to a profile that says 100.
WHOLE static void fast_timer(void)
{
    struct timespec tick;
    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    if (tick.tv_nsec > 4000000)
        exit(77);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 4000}, {0, 4000}}, NULL);
}

WHOLE static void descend(int depth)
{
    if (depth)
        descend(depth - 1);
    sink++;
}

// The stack is grown first, so that only the runtime goes short.
WHOLE static void starve(void)
{
    volatile char *stack = __builtin_alloca(6 << 20);
    stack[0] = 0;
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    setrlimit(RLIMIT_AS, &(struct rlimit){0, limit.rlim_max});
}

WHOLE static void deep(void)
{
    descend(50000);
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    setrlimit(RLIMIT_AS, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

WHOLE static void terminate(void)
{
    raise(SIGTERM);
}

WHOLE static void interrupt_parent(void)
{
    // An orphan's parent is init, which may take that as the order to shut down.
    const pid_t parent = getppid();
    if (parent > 1 && kill(parent, SIGTERM) == 0)
        pause();
}

WHOLE static void leave_early(void)
{
    _exit(0);
}

WHOLE static void fail(void)
{
    exit(3);
}

static const struct {
    const char *name;
    void (*run)(void);
} steps[] = {
    {"own", own},
    {"cloned", cloned},
    {"library", library},
    {"tiny", tiny},
    {"child", child},
    {"fast-timer", fast_timer},
    {"starve", starve},
    {"deep", deep},
    {"terminate", terminate},
    {"fail", fail},
    {"leave-early", leave_early},
    {"interrupt-parent", interrupt_parent},
};

UNHOOKED static void *work_unseen(void *unused)
{
    REPEAT(300000, sink++);
    return unused;
}

// The thread meets no hook, so its time is under no function.
UNHOOKED __attribute__((constructor)) static void start_slowly(void)
{
    pthread_t thread;
    if (getenv("SLOW_START") && pthread_create(&thread, NULL, work_unseen, NULL) == 0)
        pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (argv[i][0] >= '0' && argv[i][0] <= '9')
            length = strtod(argv[i], NULL);
        for (size_t step = 0; step < sizeof steps / sizeof *steps; step++)
            if (strcmp(argv[i], steps[step].name) == 0)
                steps[step].run();
    }
    puts("done");
    return 0;
}
