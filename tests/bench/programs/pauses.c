/*
 * A server with 50,000 functions, for x86-64: `pauses THREADS SECONDS`.
 *
 * That many threads call every function, one thread after another. Then the main thread goes on
 * calling them for that long, or until it has seen three profiles, and leaves with no word to the
 * runtime. It prints, in seconds, the longest that it was held up in CPU time and in elapsed time,
 * and the oldest that gmon.out.mcx ever was.
 */
// flags: -O2 -D_GNU_SOURCE -pthread
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { FUNCTIONS = 50000, BATCH = 50, SPACING = 16, WARM_ROUNDS = 3, LEAST_WRITES = 3 };

/* As gcc -pg would compile them, which would take it minutes. */
extern char generated[];
__asm__(
    ".macro function\n .type a_function_with_a_longer_name_\\@, @function\n"
    "a_function_with_a_longer_name_\\@: .cfi_startproc\n"
    "push %rbp\n .cfi_def_cfa_offset 16\n .cfi_offset %rbp, -16\n"
    "mov %rsp, %rbp\n .cfi_def_cfa_register %rbp\n call mcount\n"
    "pop %rbp\n .cfi_def_cfa %rsp, 8\n ret\n .cfi_endproc\n"
    ".size a_function_with_a_longer_name_\\@, . - a_function_with_a_longer_name_\\@\n"
    ".p2align 4\n .endm\n"
    ".pushsection .text\n .p2align 4\n generated: .rept 50000\n function\n .endr\n .popsection");

__attribute__((no_instrument_function)) static double seconds_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

__attribute__((noinline)) static void call_batch(long first)
{
    for (long i = first; i < first + BATCH; i++)
        ((void (*)(void))(generated + SPACING * i))();
}

__attribute__((no_instrument_function)) static void *call_all(void *unused)
{
    for (long i = 0; i < FUNCTIONS; i += BATCH)
        call_batch(i);
    return unused;
}

__attribute__((no_instrument_function)) static void keep_most(double *most, double value)
{
    *most = value > *most ? value : *most;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: pauses THREADS SECONDS");
    double written = seconds_on(CLOCK_REALTIME);
    for (long i = strtol(argv[1], NULL, 10); i > 0; i--) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, call_all, NULL) != 0 || pthread_join(thread, NULL) != 0)
            errx(1, "cannot run a thread");
    }
    /* The tables have stopped growing by then. */
    for (int i = 0; i < WARM_ROUNDS; i++)
        call_all(NULL);

    double most_cpu = 0, most_elapsed = 0, most_age = 0;
    double cpu = seconds_on(CLOCK_THREAD_CPUTIME_ID), now = seconds_on(CLOCK_REALTIME);
    const double end = now + strtod(argv[2], NULL);
    int writes = 0;
    for (long i = 0; now < end || writes < LEAST_WRITES; i = (i + BATCH) % FUNCTIONS) {
        const double cpu_before = cpu, before = now;
        struct stat status;
        call_batch(i);
        if (i == 0 && stat("gmon.out.mcx", &status) == 0) {
            const double modified =
                (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9;
            writes += modified > written;
            written = modified;
        }
        cpu = seconds_on(CLOCK_THREAD_CPUTIME_ID);
        now = seconds_on(CLOCK_REALTIME);
        keep_most(&most_cpu, cpu - cpu_before);
        keep_most(&most_elapsed, now - before);
        keep_most(&most_age, now - written);
    }
    printf("%.6f %.6f %.3f\n", most_cpu, most_elapsed, most_age);
    syscall(SYS_exit_group, fflush(stdout) != 0);
}
