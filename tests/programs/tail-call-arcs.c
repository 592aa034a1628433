// A tail call shows under the function that made it, and each link of a chain keeps its own time.
// calls: first=2 second=2 third=3
// arcs: main>first=2 first>second=2 second>third=2 main>third=1 main>second=0
#include "scenario.h"

KEEP int third(int n)
{
    SPEND(10);
    return n + 1;
}

// Not inline, as a local variable whose address is taken would forbid the tail calls.
UNHOOKED KEEP static void spend_for(const char *name, int ms)
{
    state_truth(name, burn(ms));
}

KEEP int second(int n)
{
    spend_for(__func__, 10);
    return third(n * 2);
}

KEEP int first(int n)
{
    spend_for(__func__, 20);
    return second(n + 3);
}

int main(void)
{
    printf("%d\n", first(1));
    printf("%d\n", third(1));
    printf("%d\n", first(2));
    SPEND(20);
}
