// longjmp skips any number of frames, very often, and leaves no debris. Later time and calls are
// those of the function that it landed in.
// calls: attempt=20000 dive=20000 escape=20001 landed=20001 land_once=1
// arcs: attempt>landed=20000 land_once>landed=1 dive>dive=70000
#include "scenario.h"

#include <setjmp.h>

static jmp_buf target;

KEEP void escape(int value)
{
    if (value != 0)
        longjmp(target, value);
}

KEEP void dive(int depth, int value)
{
    if (depth > 0)
        dive(depth - 1, value);
    else
        escape(value);
    EFFECT();
}

KEEP int landed(int value)
{
    EFFECT();
    return value;
}

KEEP int attempt(int n)
{
    volatile int jumped = 1;
    if (setjmp(target) == 0) {
        dive(n % 8, n % 3);
        jumped = 0;
    }
    return landed(jumped) * 2;
}

KEEP void slow_escape(void)
{
    SPEND(15);
    escape(1);
    EFFECT();
}

KEEP void land_once(void)
{
    if (setjmp(target) == 0)
        slow_escape();
    landed(0);
    SPEND(30);
}

int main(void)
{
    int jumps = 0;
    for (int i = 0; i < HOT; i++)
        jumps += attempt(i);
    land_once();
    printf("%d\n", jumps);
}
