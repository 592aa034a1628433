// A hot tiny function sometimes calls a slow one, which keeps its own time and its true caller.
// calls: dispatch=20000 slow=4
// arcs: dispatch>slow=4 main>dispatch=20000
#include "scenario.h"

KEEP void slow(void)
{
    SPEND(10);
}

KEEP void dispatch(int n)
{
    if (n % 5000 == 4999)
        slow();
    EFFECT();
}

int main(void)
{
    for (int i = 0; i < HOT; i++)
        dispatch(i);
}
