// A timer's handler jumps out of whatever it interrupted, hooks included, and never returns.
// Profiling must go on afterwards.
// calls: on_alarm=200 afterwards=1 exact=20000
// arcs: afterwards>exact=20000
#include "scenario.h"

#include <setjmp.h>
#include <sys/time.h>

static sigjmp_buf target;

KEEP void on_alarm(int number)
{
    siglongjmp(target, number);
}

KEEP void inner(void)
{
    EFFECT();
}

KEEP void outer(void)
{
    inner();
    EFFECT();
}

KEEP void until_interrupted(int microseconds)
{
    const struct itimerval once = {.it_value = {0, microseconds}};
    if (sigsetjmp(target, 1) != 0)
        return;
    CHECK(setitimer(ITIMER_REAL, &once, NULL) == 0);
    for (;;)
        outer();
}

KEEP void exact(void)
{
    EFFECT();
}

KEEP void afterwards(void)
{
    for (int i = 0; i < HOT; i++)
        exact();
    SPEND(40);
}

int main(void)
{
    static char alternate[1 << 16];
    const stack_t stack = {.ss_sp = alternate, .ss_size = sizeof alternate};
    CHECK(sigaltstack(&stack, NULL) == 0);
    for (int i = 0; i < 200; i++) {
        handle(SIGALRM, on_alarm, i % 2 ? SA_ONSTACK : 0);
        until_interrupted(20 + i);
    }
    afterwards();
}
