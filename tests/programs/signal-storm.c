// Profiled handlers interrupt a loop of calls, on its stack, and on alternate stacks both below and
// above it. No call is lost on either side.
// calls: on_alarm=300 in_handler=3000 on_nested=300
// arcs: on_alarm>in_handler=3000
#include "scenario.h"

#include <sys/time.h>

enum { STACK = 1 << 16 };

static volatile sig_atomic_t alarms;

KEEP void in_handler(void)
{
    EFFECT();
}

KEEP void on_nested(int number)
{
    CHECK(number == SIGUSR1);
}

KEEP void on_alarm(int number)
{
    CHECK(number == SIGALRM);
    for (int i = 0; i < 10; i++)
        in_handler();
    CHECK(raise(SIGUSR1) == 0);
    alarms++;
}

KEEP long step(long n)
{
    EFFECT();
    return n + 5;
}

KEEP long weather(void *alternate)
{
    const stack_t stack = {.ss_sp = alternate, .ss_size = STACK};
    const struct itimerval soon = {.it_value = {0, 100}};
    long steps = 0, value = 0;
    CHECK(!alternate || sigaltstack(&stack, NULL) == 0);
    for (int i = 0; i < 100; i++) {
        const int seen = alarms;
        CHECK(setitimer(ITIMER_REAL, &soon, NULL) == 0);
        for (; alarms == seen; steps++)
            value = step(value);
    }
    CHECK(value == 5 * steps);
    return steps;
}

int main(void)
{
    static char below[STACK];
    char above[STACK];
    const stack_t none = {.ss_flags = SS_DISABLE};
    handle(SIGALRM, on_alarm, SA_ONSTACK);
    handle(SIGUSR1, on_nested, SA_ONSTACK);
    long steps = weather(NULL);
    steps += weather(below);
    steps += weather(above);
    CHECK(sigaltstack(&none, NULL) == 0);
    state_calls("step", steps);
}
