// Direct and indirect calls, static functions, recursion and cycles, and a call that ends its
// caller.
// calls: main=1 leaf=60007 often=1 seldom=1 descend=1 is_even=51 is_odd=50 finish=1 quit=1
// arcs: often>leaf=60000 seldom>leaf=7 main>often=1 main>seldom=1 descend>descend=30
// arcs: is_even>is_odd=50 is_odd>is_even=50 finish>quit=1 after_finish>quit=0
// counted[auto]: leaf
// flags[gcc]: -fno-toplevel-reorder -falign-functions=1
#include "scenario.h"

KEEP static void leaf(void)
{
    EFFECT();
}

KEEP void often(void)
{
    void (*volatile indirect)(void) = leaf;
    for (int i = 0; i < HOT; i++) {
        leaf();
        indirect();
        leaf();
    }
    EFFECT();
}

KEEP void seldom(void)
{
    for (int i = 0; i < 7; i++)
        leaf();
    EFFECT();
}

KEEP void descend(int depth)
{
    if (depth > 0)
        descend(depth - 1);
    EFFECT();
}

KEEP bool is_odd(int n);

KEEP bool is_even(int n)
{
    const bool result = n == 0 || is_odd(n - 1);
    EFFECT();
    return result;
}

KEEP bool is_odd(int n)
{
    const bool result = n != 0 && is_even(n - 1);
    EFFECT();
    return result;
}

KEEP __attribute__((noreturn)) void quit(void)
{
    exit(0);
}

// The call's return address is the first byte of the next function.
KEEP void finish(void)
{
    quit();
}

KEEP void after_finish(void)
{
    EFFECT();
}

int main(void)
{
    often();
    seldom();
    descend(30);
    printf("%d\n", is_even(100));
    after_finish();
    finish();
    return 1;
}
