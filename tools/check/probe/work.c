// The self-test's profiled program, built both strict and with -ffast-math. It does work that it
// times itself, by the kernel's CPU clock, and prints what the profile should say.
#include <link.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define UNHOOKED __attribute__((no_instrument_function))
#define WHOLE __attribute__((noinline))

enum { STEPS = 20000 }; // between looks at the clock
enum { LIBRARY_MS = 200, OWN_MS = 100, SLEEP_MS = 50, CALLS_MS = 300 };

// Not static, and called through pointers, so that the compiler makes no clones.
void in_library(void), in_own_code(void), asleep(void), tiny(void), tiny_unhooked(void);

static volatile double sink;
static volatile unsigned tally;

UNHOOKED static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

WHOLE void in_library(void)
{
    double sum = 0;
    double end = cpu_seconds() + LIBRARY_MS / 1e3;
    while (cpu_seconds() < end)
        for (int n = STEPS + (int)tally; n > 0; n--)
            sum += log2(n);
    sink = sum;
}

WHOLE void in_own_code(void)
{
    double x = 0.5;
    double end = cpu_seconds() + OWN_MS / 1e3;
    while (cpu_seconds() < end)
        for (int n = 0; n < STEPS; n++)
            x = 3.7 * x * (1 - x);
    sink = x;
}

WHOLE void asleep(void)
{
    nanosleep(&(struct timespec){.tv_nsec = SLEEP_MS * 1000000L}, NULL);
}

WHOLE void tiny(void)
{
    tally = 0;
}

UNHOOKED WHOLE void tiny_unhooked(void)
{
    tally = 0;
}

UNHOOKED static int note_bias(struct dl_phdr_info *executable, size_t size, void *bias)
{
    (void)size;
    *(uintptr_t *)bias = executable->dlpi_addr;
    return 1;
}

UNHOOKED static void print_address(const char *name, void (*function)(void))
{
    uintptr_t bias = 0;
    dl_iterate_phdr(note_bias, &bias);
    printf("%s_address %ju\n", name, (uintmax_t)((uintptr_t)function - bias));
}

UNHOOKED static double time_calls(void (*volatile function)(void), int count)
{
    double start = cpu_seconds();
    for (int i = 0; i < count; i++)
        function();
    return cpu_seconds() - start;
}

UNHOOKED static void run_loop(const char *name, void (*function)(void))
{
    printf("%s_seconds %.6f\n", name, time_calls(function, 1));
    print_address(name, function);
}

UNHOOKED static void run_calls(void)
{
    double added = 0;
    double calls = 0;
    for (double end = cpu_seconds() + CALLS_MS / 1e3; cpu_seconds() < end;) {
        added += time_calls(tiny, STEPS) - time_calls(tiny_unhooked, STEPS);
        calls += STEPS;
    }
    printf("calls %.0f\nadded_ns %.2f\n", calls, 1e9 * added / calls);
    print_address("tiny", tiny);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "calls") == 0) {
        run_calls();
    } else {
        run_loop("library", in_library);
        run_loop("own", in_own_code);
        run_loop("sleep", asleep);
    }
    printf("process_seconds %.6f\n", cpu_seconds());
    return 0;
}
