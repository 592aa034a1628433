// The program goes on where one unwind takes longer than the time between samples.
// needs: native sampler
// only: auto
// calls: caller=1
#include "scenario.h"

// Each of its frames has 20,000 rules to run, as the largest generated functions do.
UNHOOKED KEEP static void descend(int depth, long turns)
{
    __asm__ volatile(".rept 20000\n.cfi_escape 0x2e, 0\n.endr");
    if (depth)
        descend(depth - 1, turns);
    else
        spin(turns);
    EFFECT();
}

KEEP void caller(void)
{
    descend(150, 100000000);
    EFFECT();
}

int main(void)
{
    caller();
    EFFECT();
}
