// Runs a program under ptrace, and sends it SIGUSR1 at the instructions that it asks for.
#include "../programs/scenario.h"
#include "stepping.h"

#include <sys/ptrace.h>
#include <sys/user.h>

#ifdef __x86_64__
#define REGISTER(name) r##name
#else
#define REGISTER(name) e##name
#endif

enum { BREAKPOINT = 0xcc, RDTSC = 0x310f, CYCLES_BETWEEN_READINGS = 30 };

static pid_t child;
static struct user_regs_struct now;

// Returns the signal that stopped the child. Exits when the child does.
static int await(void)
{
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    if (!WIFSTOPPED(status))
        exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    CHECK(ptrace(PTRACE_GETREGS, child, NULL, &now) == 0);
    return WSTOPSIG(status);
}

static void run_to_breakpoint(long number)
{
    do
        CHECK(ptrace(PTRACE_CONT, child, NULL, number) == 0);
    while ((number = await()) != SIGTRAP);
}

// Drops the sampler's signals.
static void step(void)
{
    int number;
    do {
        CHECK(ptrace(PTRACE_SINGLESTEP, child, NULL, NULL) == 0);
        number = await();
    } while (number > SIGSYS);
    CHECK(number == SIGTRAP);
}

static unsigned next_code(void)
{
    return ptrace(PTRACE_PEEKTEXT, child, now.REGISTER(ip), NULL) & 0xffff;
}

static bool at_end(void)
{
    return (next_code() & 0xff) == BREAKPOINT;
}

static void interrupt_once(int steps)
{
    uint64_t counter = (uint64_t)(uint32_t)now.REGISTER(dx) << 32 | (uint32_t)now.REGISTER(cx);
    for (; steps > 0 && !at_end(); steps--) {
        const bool reads_counter = next_code() == RDTSC;
        step();
        if (reads_counter) {
            counter += CYCLES_BETWEEN_READINGS;
            now.REGISTER(ax) = (uint32_t)counter; // NOLINT(bugprone-narrowing-conversions)
            now.REGISTER(dx) = counter >> 32;     // NOLINT(bugprone-narrowing-conversions)
            CHECK(ptrace(PTRACE_SETREGS, child, NULL, &now) == 0);
        }
    }
    run_to_breakpoint(at_end() ? 0 : SIGUSR1);
}

static bool is_blocked(void)
{
    uint64_t mask;
    CHECK(ptrace(PTRACE_GETSIGMASK, child, sizeof mask, &mask) == 0);
    return mask >> (SIGUSR1 - 1) & 1;
}

static void interrupt_everywhere(void)
{
    for (; !at_end(); step()) {
        const struct user_regs_struct before = now;
        if (is_blocked())
            continue;
        run_to_breakpoint(SIGUSR1);
        while (now.REGISTER(ip) != before.REGISTER(ip) || now.REGISTER(sp) != before.REGISTER(sp))
            step();
    }
    run_to_breakpoint(0);
}

int main(int argc, char **argv)
{
    CHECK(argc > 1);
    child = fork();
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
            _exit(77);
        CHECK(execv(argv[1], argv + 1) == 0);
    }
    await();
    CHECK(ptrace(PTRACE_SETOPTIONS, child, NULL, PTRACE_O_EXITKILL) == 0);
    run_to_breakpoint(0);
    for (;;) {
        const int request = (int)now.REGISTER(ax);
        if (request >= 0)
            interrupt_once(request);
        else if (request == AT_EVERY_STEP)
            interrupt_everywhere();
        else
            run_to_breakpoint(0);
    }
}
