// Calls one function from more places than there are return trampolines.
#include "../programs/scenario.h"

static int calls;

KEEP __attribute__((used)) void leaf(void)
{
    calls++;
}

KEEP void everywhere(void)
{
    // The ordinary calls give this function a frame in which others can be made.
    leaf();
#ifdef __aarch64__
    __asm__ volatile(".rept 140000\n bl leaf\n .endr" ::: "memory");
#else
    __asm__ volatile(".rept 140000\n call leaf\n .endr" ::: "memory");
#endif
    leaf();
    EFFECT();
}

int main(void)
{
    everywhere();
    SPEND(20);
    printf("%d\n", calls);
}
