// Runs a program, and sends it SIGUSR1 at the instructions that it asks for.
#include "stepping.h"
#include "tracee.h"

enum { CYCLES_BETWEEN_READINGS = 30 };

static void run_to_breakpoint(long number)
{
    do
        CHECK(ptrace(PTRACE_CONT, tracee, NULL, number) == 0);
    while ((number = await()) != SIGTRAP);
}

// Drops the sampler's signals.
static void step(void)
{
    int number;
    do {
        CHECK(ptrace(PTRACE_SINGLESTEP, tracee, NULL, NULL) == 0);
        number = await();
    } while (number > SIGSYS);
    CHECK(number == SIGTRAP);
}

static bool at_end(void)
{
    return next_code(1) == BREAKPOINT;
}

static void interrupt_once(int steps)
{
    uint64_t counter = (uint64_t)(uint32_t)REGISTER(dx) << 32 | (uint32_t)REGISTER(cx);
    for (; steps > 0 && !at_end(); steps--) {
        const bool reads_counter = next_code(2) == RDTSC;
        step();
        if (reads_counter)
            give_counter(counter += CYCLES_BETWEEN_READINGS);
    }
    run_to_breakpoint(at_end() ? 0 : SIGUSR1);
}

static bool is_blocked(void)
{
    uint64_t mask;
    CHECK(ptrace(PTRACE_GETSIGMASK, tracee, sizeof mask, &mask) == 0);
    return mask >> (SIGUSR1 - 1) & 1;
}

static void interrupt_everywhere(void)
{
    for (; !at_end(); step()) {
        const unsigned long ip = REGISTER(ip), sp = REGISTER(sp);
        if (is_blocked())
            continue;
        run_to_breakpoint(SIGUSR1);
        while ((unsigned long)REGISTER(ip) != ip || (unsigned long)REGISTER(sp) != sp)
            step();
    }
    run_to_breakpoint(0);
}

int main(int argc, char **argv)
{
    CHECK(argc > 1);
    start_tracee(argv + 1, PR_TSC_ENABLE);
    run_to_breakpoint(0);
    for (;;) {
        const int request = (int)REGISTER(ax);
        if (request >= 0)
            interrupt_once(request);
        else if (request == AT_EVERY_STEP)
            interrupt_everywhere();
        else
            run_to_breakpoint(0);
    }
}
