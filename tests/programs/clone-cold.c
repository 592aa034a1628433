// gcc moves unlikely code to NAME.cold, far from its function. Calls from there are NAME's.
// only: gcc
// flags: -freorder-blocks-and-partition
// calls: validate=20000 complain=200
// arcs: validate>complain=200
#include "scenario.h"

static int complaints;

KEEP __attribute__((cold)) void complain(int n)
{
    complaints += n;
}

KEEP int validate(int n)
{
    if (n % 100 == 0) {
        complain(n / 100);
        EFFECT();
        return complaints;
    }
    return 0;
}

int main(void)
{
    long sum = 0;
    for (int i = 0; i < HOT; i++)
        sum += validate(i);
    printf("%ld\n", sum);
}
