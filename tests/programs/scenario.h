// What the test programs share. None of it has hooks, so none of it shows in a profile.
//
// A program states true times by appending "NAME NANOSECONDS" lines to the file `truth`: SPEND does
// so for a function's self time, and a destructor for the process's total.
#ifndef MCX_TESTS_SCENARIO_H
#define MCX_TESTS_SCENARIO_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// A function whose calls are all really made, provided that its body has an effect: see EFFECT.
#ifdef __clang__
#define KEEP __attribute__((noinline))
#else
#define KEEP __attribute__((noipa))
#endif

// Cannot be removed or moved. After a call, it also keeps that from being a tail call.
#define EFFECT() __asm__ volatile("" ::: "memory")

#define UNHOOKED __attribute__((no_instrument_function))
#define HELPER static inline __attribute__((always_inline, no_instrument_function, unused))

// Enough calls for the default mode to stop timing a tiny function.
enum { HOT = 20000 };

#define CHECK(condition) check_at(!!(condition), #condition, __LINE__)

HELPER void check_at(bool holds, const char *condition, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: failed: %s (errno %d)\n", line, condition, errno);
    _exit(99);
}

HELPER int64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    CHECK(clock_gettime(clock, &now) == 0);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

HELPER int64_t thread_ns(void)
{
    return clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

// A chain of multiplications, whose pace does not depend on where the code lies.
HELPER void spin(long turns)
{
    unsigned long value = 3;
    while (turns-- > 0) {
        value *= value;
        __asm__ volatile("" : "+r"(value));
    }
}

// Repeats the statement that follows until the thread has used this much more CPU time.
#define FOR_MS(ms)                                                                                 \
    for (const int64_t end_ = thread_ns() + (ms)*INT64_C(1000000); thread_ns() < end_;)

// For an amount of work that is judged by samples: see tests/look-twice.
HELPER int stretched(int amount)
{
    return getenv("STRETCH") ? 8 * amount : amount;
}

// Returns the CPU time that it took, in nanoseconds.
HELPER int64_t burn(int ms)
{
    const int64_t start = thread_ns();
    FOR_MS (ms)
        spin(50000);
    return thread_ns() - start;
}

HELPER void sleep_ms(int ms)
{
    const struct timespec time = {ms / 1000, ms % 1000 * 1000000L};
    CHECK(nanosleep(&time, NULL) == 0);
}

static char truth_path[PATH_MAX];
static pid_t first_process;

HELPER void state_truth(const char *name, int64_t ns)
{
    char line[128];
    const int length = snprintf(line, sizeof line, "%s %lld\n", name, (long long)ns);
    const int file = open(truth_path, O_WRONLY | O_CREAT | O_APPEND, 0644);
    CHECK(file >= 0 && write(file, line, length) == length && close(file) == 0);
}

// For a count that the program works out. The name is a function's, or an arc's: "caller>callee".
HELPER void state_calls(const char *function, int64_t calls)
{
    char name[96];
    snprintf(name, sizeof name, "calls:%s", function);
    state_truth(name, calls);
}

// Burns CPU time, and states that the profile must give it to the enclosing function.
#define SPEND(ms) state_truth(__func__, burn(ms))

UNHOOKED __attribute__((constructor(101))) static void find_truth(void)
{
    CHECK(getcwd(truth_path, sizeof truth_path - sizeof "/truth"));
    memcpy(truth_path + strlen(truth_path), "/truth", sizeof "/truth");
    first_process = getpid();
}

UNHOOKED __attribute__((destructor(101))) static void state_total(void)
{
    if (getpid() == first_process)
        state_truth("total", clock_ns(CLOCK_PROCESS_CPUTIME_ID));
}

HELPER pthread_t start_thread(void *(*routine)(void *), void *argument)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, routine, argument) == 0);
    return thread;
}

HELPER void *join_thread(pthread_t thread)
{
    void *result;
    CHECK(pthread_join(thread, &result) == 0);
    return result;
}

HELPER void handle(int number, void (*handler)(int), int flags)
{
    struct sigaction action;
    memset(&action, 0, sizeof action);
    action.sa_handler = handler;
    action.sa_flags = flags;
    CHECK(sigaction(number, &action, NULL) == 0);
}

// As a shell has it: 128 and the signal's number, for a child that was killed.
HELPER int status_of(pid_t child)
{
    int status;
    CHECK(child > 0 && waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

#endif
