// Stops in a debugger under a few profiled frames.
#include "../programs/scenario.h"

KEEP int innermost(int n)
{
    EFFECT();
    return n + 1;
}

KEEP int middle(int n)
{
    return innermost(n) * 2;
}

KEEP int outermost(int n)
{
    return middle(n) * 3;
}

int main(void)
{
    printf("result %d\n", outermost(6));
}
