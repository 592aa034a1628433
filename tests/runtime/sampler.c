// Looks for the sampler, in each way that a program could stumble on it.
#include "../programs/scenario.h"

#include <poll.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <ucontext.h>

static atomic_bool done;

KEEP void tiny(void)
{
    EFFECT();
}

KEEP void calls(int count)
{
    while (count-- > 0)
        tiny();
    EFFECT();
}

KEEP void get_hot(void)
{
    FOR_MS (stretched(40))
        calls(HOT);
}

KEEP void *stay_hot(void *unused)
{
    while (!done)
        calls(HOT);
    return unused;
}

// None of these is ever restarted after a handler has run.
KEEP void system_calls(void)
{
    const pthread_t other = start_thread(stay_hot, NULL);
    const struct timespec moment = {0, 1000};
    sigset_t all;
    sigfillset(&all);
    FOR_MS (stretched(100)) {
        calls(5000);
        CHECK(nanosleep(&moment, NULL) == 0);
        CHECK(ppoll(NULL, 0, &moment, NULL) == 0);
        CHECK(pselect(0, NULL, NULL, NULL, &moment, &all) == 0);
        CHECK(sigtimedwait(&all, NULL, &moment) < 0 && errno == EAGAIN);
    }
    done = true;
    join_thread(other);
}

// A long system call returns early if a signal is pending.
KEEP void long_reads(void)
{
    static char buffer[8 << 20];
    const int file = open("/dev/zero", O_RDONLY);
    calls(10 * HOT);
    FOR_MS (stretched(60))
        CHECK(read(file, buffer, sizeof buffer) == sizeof buffer);
}

KEEP void blocked_signals(void)
{
    const struct timespec no_wait = {0, 0};
    sigset_t all, pending;
    sigfillset(&all);
    sigemptyset(&pending);
    CHECK(sigprocmask(SIG_BLOCK, &all, NULL) == 0);
    get_hot();
    CHECK(sigpending(&pending) == 0 && sigisemptyset(&pending));
    CHECK(sigtimedwait(&all, NULL, &no_wait) < 0 && errno == EAGAIN);
}

KEEP void on_signal(int number)
{
    printf("signal %d\n", number);
}

KEEP void every_handler(void)
{
    const struct sigaction action = {.sa_handler = on_signal};
    for (int number = 1; number < NSIG; number++)
        sigaction(number, &action, NULL);
    get_hot();
}

static char alternate[1 << 16];

KEEP void on_alternate(int number)
{
    stack_t now;
    get_hot();
    CHECK(sigaltstack(NULL, &now) == 0);
    printf("signal %d: flags %d, ours %d\n", number, now.ss_flags,
           (uintptr_t)&now - (uintptr_t)alternate < sizeof alternate);
}

KEEP void alternate_stacks(void)
{
    const stack_t own = {.ss_sp = alternate, .ss_size = sizeof alternate};
    const stack_t none = {.ss_flags = SS_DISABLE};
    stack_t old;
    handle(SIGUSR1, on_alternate, SA_ONSTACK);
    get_hot();
    CHECK(sigaltstack(&own, &old) == 0 && old.ss_flags == SS_DISABLE);
    CHECK(raise(SIGUSR1) == 0);
    CHECK(sigaltstack(&none, &old) == 0 && old.ss_sp == alternate);
    get_hot();
    CHECK(sigaltstack(NULL, &old) == 0 && old.ss_flags == SS_DISABLE);
}

// With no alternate stack of the program's, SA_ONSTACK means the ordinary one, and all its room.
KEEP void on_roomy_stack(int number)
{
    // A 32-bit process has no address space for larger ones.
    volatile char large[sizeof(long) == 8 ? 1 << 20 : 200 << 10];
    for (size_t i = sizeof large; i > 0; i -= 1024)
        large[i - 1] = (char)number;
    printf("signal %d\n", large[1023]);
}

KEEP void no_alternate_stack(void)
{
    handle(SIGUSR1, on_roomy_stack, SA_ONSTACK);
    get_hot();
    CHECK(raise(SIGUSR1) == 0);
}

KEEP void spin_and_call(void)
{
    calls(20000000);
    EFFECT();
}

// 1.5 KB, above a guard page: too little for the frame that the kernel pushes for a signal.
KEEP void small_stack(void)
{
    static ucontext_t scheduler, fiber;
    const size_t page = sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED && mprotect(pages, page, PROT_NONE) == 0 && !getcontext(&fiber));
    fiber.uc_stack = (stack_t){.ss_sp = pages + page, .ss_size = 1536};
    fiber.uc_link = &scheduler;
    makecontext(&fiber, spin_and_call, 0);
    CHECK(swapcontext(&scheduler, &fiber) == 0);
}

// glibc changes the ids of all threads by a signal of its own.
KEEP void change_ids(void)
{
    get_hot();
    const pthread_t other = start_thread(stay_hot, NULL);
    for (int i = 0; i < 20; i++) {
        CHECK(setgid(getgid()) == 0);
        burn(2);
    }
    done = true;
    join_thread(other);
}

KEEP void one_thread(void)
{
    char line[256];
    get_hot();
    FILE *status = fopen("/proc/self/status", "r");
    CHECK(status);
    while (fgets(line, sizeof line, status))
        if (strncmp(line, "Threads:", 8) == 0)
            fputs(line, stdout);
    fclose(status);
}

int main(int argc, char **argv)
{
#define CASE(name)                                                                                 \
    {                                                                                              \
#name, name                                                                                \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {CASE(system_calls),  CASE(long_reads),       CASE(blocked_signals),
                 CASE(every_handler), CASE(alternate_stacks), CASE(no_alternate_stack),
                 CASE(small_stack),   CASE(change_ids),       CASE(one_thread)};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (argc == 1)
            puts(cases[i].name);
        else if (strcmp(argv[1], cases[i].name) == 0)
            cases[i].run();
    }
}
