/*
 * calls leaf|recursive|counter THREADS SECONDS: prints the CPU nanoseconds that one call takes,
 * while every thread calls the same function. For `counter`, a call is two bare counter reads.
 */
// flags: -O2 -pthread -fno-optimize-sibling-calls
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define UNPROFILED __attribute__((no_instrument_function))

/* DEPTH fits the processor's stack of predicted returns. */
enum { BATCH = 50000, DEPTH = 10, MAX_THREADS = 64 };

struct worker {
    pthread_t thread;
    void (*batch)(void);
    double seconds;
    double calls;
};

void leaf(void);
void recurse(int depth);

__attribute__((noinline)) void leaf(void)
{
    __asm__ volatile("");
}

__attribute__((noinline)) void recurse(int depth)
{
    if (depth > 1)
        recurse(depth - 1);
    __asm__ volatile("");
}

static void leaf_batch(void)
{
    for (int i = 0; i < BATCH; i++)
        leaf();
}

static void recursive_batch(void)
{
    for (int i = 0; i < BATCH / DEPTH; i++)
        recurse(DEPTH);
}

static void counter_batch(void)
{
    for (int i = 0; i < BATCH; i++) {
#if defined __x86_64__ || defined __i386__
        __asm__ volatile("rdtsc; rdtsc" ::: "eax", "edx");
#elif defined __aarch64__
        __asm__ volatile("mrs x0, cntvct_el0; mrs x0, cntvct_el0" ::: "x0");
#else
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        clock_gettime(CLOCK_MONOTONIC, &now);
#endif
    }
}

UNPROFILED static double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void *run_worker(void *data)
{
    struct worker *worker = data;
    const double wanted = worker->seconds;
    worker->batch(); /* first calls cost more, under every profiler */
    const double start = thread_seconds();
    do {
        for (int i = 0; i < 10; i++)
            worker->batch();
        worker->calls += 10 * BATCH;
        worker->seconds = thread_seconds() - start;
    } while (worker->seconds < wanted);
    return NULL;
}

int main(int argc, char **argv)
{
    static struct worker workers[MAX_THREADS];
    const long threads = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    if (threads < 1 || threads > MAX_THREADS) {
        fputs("usage: calls leaf|recursive|counter THREADS SECONDS\n", stderr);
        return EXIT_FAILURE;
    }
    for (long i = 0; i < threads; i++) {
        workers[i].batch = strcmp(argv[1], "leaf") == 0        ? leaf_batch
                           : strcmp(argv[1], "recursive") == 0 ? recursive_batch
                                                               : counter_batch;
        workers[i].seconds = strtod(argv[3], NULL);
        if (i > 0 && pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]) != 0) {
            fputs("calls: cannot start a thread\n", stderr);
            return EXIT_FAILURE;
        }
    }
    run_worker(&workers[0]);
    for (long i = 1; i < threads; i++) {
        pthread_join(workers[i].thread, NULL);
        workers[0].seconds += workers[i].seconds;
        workers[0].calls += workers[i].calls;
    }
    printf("%.4f\n", 1e9 * workers[0].seconds / workers[0].calls);
    return EXIT_SUCCESS;
}
