// GNU C's nested functions get their enclosing frame in a register that ordinary calls leave free.
// only: gcc
// calls: enclose=1 add=20000 after_goto=1
#include "scenario.h"

KEEP long add(long a, long b)
{
    EFFECT();
    return a + b;
}

KEEP void after_goto(long total)
{
    printf("%ld\n", total);
}

#ifndef __clang__
KEEP void enclose(long step)
{
    __label__ done;
    long total = 0;
    // clang-format off
    KEEP void accumulate(int i)
    {
        total = add(total, i * step);
        if (i == HOT)
            goto done;
    }
    // clang-format on
    for (int i = 1;; i++)
        accumulate(i);
done:
    after_goto(total);
}

int main(void)
{
    enclose(3);
}
#endif
