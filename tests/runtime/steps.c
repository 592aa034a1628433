// Does what its arguments say, one after another.
#include "../programs/scenario.h"

#include <mcountx.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/stat.h>

KEEP void tiny(void)
{
    EFFECT();
}

KEEP void slow(void)
{
    SPEND(20);
}

KEEP void *work(void *unused)
{
    for (int i = 0; i < HOT; i++)
        tiny();
    slow();
    EFFECT();
    return unused;
}

// What a profile is meant to leave out.
KEEP void unwanted(void)
{
    for (int i = 0; i < HOT; i++)
        tiny();
    state_truth("unwanted", burn(60));
}

KEEP void sleeper(void)
{
    const int64_t start = clock_ns(CLOCK_MONOTONIC);
    sleep_ms(100);
    state_truth("asleep", clock_ns(CLOCK_MONOTONIC) - start);
}

KEEP void overflow(volatile char *previous)
{
    volatile char frame[4000];
    frame[0] = *previous;
    if (frame[0] == 0)
        overflow(frame);
    EFFECT();
}

KEEP void *endless(void *unused)
{
    for (;;)
        spin(1000);
    return unused;
}

// Marks that it has got this far, and waits for the test's word to go on.
UNHOOKED static void meet(void)
{
    char ready[32], go[32];
    snprintf(ready, sizeof ready, "ready.%d", getpid());
    snprintf(go, sizeof go, "go.%d", getpid());
    CHECK(close(creat(ready, 0644)) == 0);
    while (unlink(go) != 0)
        sleep_ms(2);
    CHECK(unlink(ready) == 0);
}

static void *(*volatile job)(void *);
static pthread_barrier_t turn;

UNHOOKED static void *run_unwanted(void *unused)
{
    unwanted();
    return unused;
}

// A thread that outlives resets and pauses.
KEEP void *server(void *unused)
{
    for (;;) {
        pthread_barrier_wait(&turn);
        job(unused);
        pthread_barrier_wait(&turn);
    }
}

HELPER void on_server(void *(*routine)(void *))
{
    if (!job) {
        CHECK(pthread_barrier_init(&turn, NULL, 2) == 0);
        start_thread(server, NULL);
    }
    job = routine;
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
}

#define STEP(name, action)                                                                         \
    if (strcmp(step, name) == 0)                                                                   \
    return (action), true

UNHOOKED static bool work_step(const char *step)
{
    STEP("work", work(NULL));
    STEP("slow", slow());
    STEP("unwanted", unwanted());
    STEP("sleep", sleeper());
    STEP("thread-work", on_server(work));
    STEP("thread-unwanted", on_server(run_unwanted));
    STEP("endless", endless(NULL));
    STEP("thread-endless", join_thread(start_thread(endless, NULL)));
    STEP("meet", meet());
    STEP("pause", mcountx_pause());
    STEP("resume", mcountx_resume());
    STEP("reset", mcountx_reset());
    STEP("dump", puts(mcountx_dump() == 0 ? "dumped" : strerror(errno)));
    return false;
}

UNHOOKED static void break_stderr(void)
{
    int ends[2];
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], STDERR_FILENO) >= 0);
}

UNHOOKED static bool process_step(const char *step)
{
    const struct rlimit few_bytes = {300, 300};
    STEP("pid", printf("%d\n", getpid()));
    STEP("secure", printf("%lu\n", getauxval(AT_SECURE)));
    STEP("keep", CHECK(!rename("gmon.out", "kept") && !rename("gmon.out.mcx", "kept.mcx")));
    STEP("chdir", CHECK(mkdir("elsewhere", 0777) == 0 && chdir("elsewhere") == 0));
    STEP("chroot", CHECK(mkdir("jail", 0777) == 0 && chroot("jail") == 0 && chdir("/") == 0));
    STEP("clearenv", clearenv());
    STEP("daemon", CHECK(daemon(0, 1) == 0));
    STEP("limit-files", CHECK(setrlimit(RLIMIT_FSIZE, &few_bytes) == 0));
    STEP("break-stderr", break_stderr());
    return false;
}

UNHOOKED static bool ending_step(const char *step)
{
    static int *volatile nowhere;
    char zero = 0;
    STEP("exit", exit(5));
    STEP("_exit", _exit(5));
    STEP("_Exit", _Exit(5));
    STEP("quick_exit", quick_exit(5));
    STEP("abort", abort());
    STEP("crash", *nowhere = 1); // NOLINT(clang-analyzer-core.NullDereference)
    STEP("trap", __builtin_trap());
    STEP("overflow", overflow(&zero));
    STEP("SIGINT", raise(SIGINT));
    STEP("SIGTERM", raise(SIGTERM));
    STEP("SIGUSR1", raise(SIGUSR1));
    return false;
}

// `fork STEP... join`: a child takes those steps, and the parent prints its pid and its status.
UNHOOKED static char **fork_step(char **steps)
{
    const pid_t child = fork();
    if (child == 0)
        return steps;
    printf("%d %d\n", child, status_of(child));
    for (int depth = 1; depth > 0;) {
        steps++;
        depth += (strcmp(*steps, "fork") == 0) - (strcmp(*steps, "join") == 0);
    }
    return steps;
}

// `exec STEP...`: the program starts again, with those steps.
UNHOOKED static void exec_step(char *program, char **steps)
{
    *steps = program;
    CHECK(execv(program, steps) == 0);
}

// `repeat STEP...`: for ever.
int main(int argc, char **argv)
{
    CHECK(argc > 0 && setvbuf(stdout, NULL, _IONBF, 0) == 0);
    char **again = NULL;
    for (char **steps = argv + 1; *steps ? strcmp(*steps, "join") != 0 : again != NULL; steps++) {
        if (!*steps)
            steps = again;
        else if (strcmp(*steps, "repeat") == 0)
            again = steps;
        else if (strcmp(*steps, "exec") == 0)
            exec_step(argv[0], steps);
        else if (strcmp(*steps, "fork") == 0)
            steps = fork_step(steps);
        else
            CHECK(work_step(*steps) || process_step(*steps) || ending_step(*steps));
    }
}
