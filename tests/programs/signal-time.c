// A handler's time is its own, wherever its stack lies, and the interrupted function keeps the
// rest.
// calls: on_signal=3 interrupted=3
// arcs: interrupted>on_signal=3
#include "scenario.h"

enum { STACK = 1 << 16 };

KEEP void on_signal(int number)
{
    CHECK(number == SIGUSR1);
    SPEND(10);
}

KEEP void interrupted(void *alternate)
{
    const stack_t stack = {
        .ss_sp = alternate, .ss_size = STACK, .ss_flags = alternate ? 0 : SS_DISABLE};
    CHECK(sigaltstack(&stack, NULL) == 0);
    SPEND(5);
    CHECK(raise(SIGUSR1) == 0);
    SPEND(20);
}

int main(void)
{
    static char below[STACK];
    char above[STACK];
    handle(SIGUSR1, on_signal, SA_ONSTACK);
    interrupted(below);
    interrupted(above);
    interrupted(NULL);
}
