// An ordinary program, for the tests that vary how it is built and run: see check_sample in lib.sh.
// With -DCALLERS or -DCALLEES, half of it is compiled.
#include "../programs/scenario.h"

void tiny(int *count);
void slow(void);

#ifndef CALLERS
KEEP __attribute__((used)) void tiny(int *count)
{
    EFFECT();
    ++*count;
}

KEEP __attribute__((used)) void slow(void)
{
    SPEND(15);
}
#endif

#ifndef CALLEES
KEEP __attribute__((used)) int work(void)
{
    int count = 0;
    slow();
    for (int i = 0; i < HOT; i++)
        tiny(&count);
    SPEND(15);
    slow();
    return count;
}

int main(void)
{
    printf("%d\n", work());
}
#endif
