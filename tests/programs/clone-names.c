// gprof drops local symbols with a dot. Their calls and time must go to the original, or else to
// the caller, and never to the function that happens to come before them.
// flags[gcc]: -fno-toplevel-reorder
// calls: bystander=1 onlooker=1 caller=1 helper=5
// arcs: bystander>helper=0 onlooker>helper=0 caller>helper=5
// shares: bystander=0-3 onlooker=0-3
#include "scenario.h"

KEEP void helper(void)
{
    EFFECT();
}

KEEP void original(void)
{
    EFFECT();
}

KEEP void bystander(void)
{
    EFFECT();
}

KEEP static void with_original(void) __asm__("original.part.0");
KEEP static void with_original(void)
{
    state_truth("original", burn(30));
}

KEEP void onlooker(void)
{
    EFFECT();
}

KEEP static void orphan(void) __asm__("orphan.constprop.0.isra.0");
KEEP static void orphan(void)
{
    state_truth("caller", burn(8));
    helper();
    EFFECT();
}

KEEP void caller(void)
{
    for (int i = 0; i < 5; i++)
        orphan();
    EFFECT();
}

int main(void)
{
    bystander();
    onlooker();
    original();
    with_original();
    caller();
}
