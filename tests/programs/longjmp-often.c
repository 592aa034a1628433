// Jumping very often out of deep, counted frames costs the jumping function nothing but the jumps.
// needs: native
// only: -pg auto
// shares: leave=0-40 work=15-100
#include <setjmp.h>

#include "scenario.h"

static jmp_buf back;
static volatile unsigned state;

KEEP void leave(void)
{
    longjmp(back, 1);
}

KEEP void work(void)
{
    for (int i = 0; i < 1500; i++)
        state = state * 3 + 1;
}

KEEP void attempt(void)
{
    work();
    if (!setjmp(back))
        leave();
    EFFECT();
}

KEEP void descend(int depth)
{
    if (depth)
        descend(depth - 1);
    else
        attempt();
    EFFECT();
}

int main(void)
{
    const int jumps = stretched(100000);
    for (int i = 0; i < jumps; i++)
        descend(30);
    state_calls("leave", jumps);
    state_calls("work", jumps);
}
