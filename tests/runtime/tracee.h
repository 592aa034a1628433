// Runs an x86 program under ptrace, for the tests that interfere with one from outside.
#ifndef MCX_TESTS_TRACEE_H
#define MCX_TESTS_TRACEE_H

#include "../programs/scenario.h"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/user.h>

#ifdef __x86_64__
#define REGISTER(name) now.r##name
#else
#define REGISTER(name) now.e##name
#endif

enum { BREAKPOINT = 0xcc, RDTSC = 0x310f, RDTSCP = 0xf9010f, SKIP_STATUS = 77 };

static pid_t tracee;
static struct user_regs_struct now;

// Returns the signal that stopped the tracee. Exits when that does.
HELPER int await(void)
{
    int status;
    CHECK(waitpid(tracee, &status, 0) == tracee);
    if (!WIFSTOPPED(status))
        _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    CHECK(ptrace(PTRACE_GETREGS, tracee, NULL, &now) == 0);
    return WSTOPSIG(status);
}

// `counter` is PR_TSC_ENABLE, or PR_TSC_SIGSEGV to make reading the time-stamp counter a fault.
HELPER void start_tracee(char **command, int counter)
{
    // The two only ever take turns, which is much quicker on one CPU.
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);

    tracee = fork();
    if (tracee == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0 || prctl(PR_SET_TSC, counter) != 0)
            _exit(SKIP_STATUS);
        CHECK(execv(command[0], command) == 0);
    }
    await();
    CHECK(ptrace(PTRACE_SETOPTIONS, tracee, NULL, PTRACE_O_EXITKILL) == 0);
}

// The next instruction's first bytes.
HELPER unsigned next_code(int bytes)
{
    return ptrace(PTRACE_PEEKTEXT, tracee, REGISTER(ip), NULL) & ((1U << 8 * bytes) - 1);
}

#endif
