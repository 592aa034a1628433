// Works, and then looks at its signals or dies of one, as its argument says. As a LIBRARY, it looks
// at them in a constructor.
#include "../programs/scenario.h"

#include <dlfcn.h>
#include <sys/mman.h>

UNHOOKED static void show(int number)
{
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0)
        printf("%d: default %d, flags %x, mask %d\n", number, action.sa_handler == SIG_DFL,
               (unsigned)action.sa_flags, sigismember(&action.sa_mask, SIGUSR1));
}

#ifdef LIBRARY
UNHOOKED __attribute__((constructor)) static void look(void)
{
    show(SIGSEGV);
}
#else
KEEP void work(void)
{
    EFFECT();
}

UNHOOKED static void say(int number)
{
    if (write(STDOUT_FILENO, "handled\n", 8) != 8)
        _exit(number);
}

UNHOOKED static void look(void)
{
    for (int number = 1; number < 32; number++)
        show(number);
    printf("%d\n", signal(SIGINT, say) == SIG_DFL);
    CHECK(raise(SIGINT) == 0);
    printf("%d\n", signal(SIGINT, SIG_DFL) == say);
    show(SIGINT);
    struct sigaction action = {.sa_handler = SIG_DFL, .sa_flags = SA_NODEFER};
    sigaddset(&action.sa_mask, SIGUSR1);
    CHECK(sigaction(SIGHUP, &action, &action) == 0);
    show(SIGHUP);
    CHECK(sigaction(SIGHUP, &action, NULL) == 0 && sigaction(SIGKILL, &action, NULL) != 0);
    CHECK(raise(SIGHUP) == 0);
}

UNHOOKED static void restore_and_raise(int number)
{
    say(number);
    CHECK(signal(number, SIG_DFL) != SIG_ERR && raise(number) == 0);
}

UNHOOKED static void just_raise(int number)
{
    say(number);
    CHECK(raise(number) == 0);
}

UNHOOKED static void *kill_process(void *unused)
{
    kill(getpid(), SIGTERM);
    puts("still here");
    return unused;
}

// The signal is blocked again as soon as a handler returns.
UNHOOKED static void suspend(void)
{
    sigset_t blocked, none;
    sigemptyset(&none);
    sigfillset(&blocked);
    CHECK(sigprocmask(SIG_BLOCK, &blocked, NULL) == 0 && kill(getpid(), SIGTERM) == 0);
    puts("pending");
    // A sample that falls in the call can end it first, and leave the signal pending.
    for (int tries = 0; tries < 3; tries++)
        sigsuspend(&none);
}

UNHOOKED static void write_to_nobody(void)
{
    int ends[2];
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0 && write(ends[1], "", 1) < 0);
}

UNHOOKED static void read_beyond_file(void)
{
    const volatile char *page =
        mmap(NULL, 1, PROT_READ, MAP_SHARED, open("empty", O_RDWR | O_CREAT, 0644), 0);
    printf("%d\n", *page);
}

UNHOOKED static void hang(void)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    alarm(1);
    for (;;)
        pthread_mutex_lock(&mutex);
}

#define WAY(name, ...)                                                                             \
    if (strcmp(argv[argc - 1], name) == 0)                                                         \
    __VA_ARGS__

int main(int argc, char **argv)
{
    CHECK(setvbuf(stdout, NULL, _IONBF, 0) == 0);
    for (int i = 0; i < 7; i++)
        work();
    WAY("look", look());
#ifndef STATIC
    WAY("library", CHECK(dlopen("./library.so", RTLD_LAZY)), abort());
#endif
    WAY("restore", handle(SIGINT, restore_and_raise, 0), CHECK(raise(SIGINT) == 0));
    WAY("once", handle(SIGINT, just_raise, SA_RESETHAND), CHECK(raise(SIGINT) == 0));
    WAY("kill", join_thread(start_thread(kill_process, NULL)));
    WAY("suspend", suspend());
    WAY("pipe", write_to_nobody());
    WAY("bus", read_beyond_file());
    WAY("hang", hang());
    puts("survived");
}
#endif
