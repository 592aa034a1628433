// Ten million chained tail calls, direct and indirect, need no stack and no memory.
// only: -pg -O2 -O3
// On i386, clang makes no tail call in position-independent code.
// flags[clang]: -fno-PIE -no-pie
// calls: tick=5000000 tock=5000000 stop=1
#include "scenario.h"

#include <sys/resource.h>

KEEP long tick(long left);
static long (*volatile next)(long) = tick;

KEEP long stop(long left)
{
    EFFECT();
    return left + 42;
}

KEEP long tock(long left)
{
    return left == 1 ? stop(left) : next(left - 1);
}

KEEP long tick(long left)
{
    EFFECT();
    return tock(left - 1);
}

int main(void)
{
    struct rusage before, after;
    CHECK(getrusage(RUSAGE_SELF, &before) == 0);
    printf("%ld\n", tick(10000000));
    CHECK(getrusage(RUSAGE_SELF, &after) == 0);
    CHECK(after.ru_maxrss - before.ru_maxrss < 8192);
}
