// Ten million chained tail calls, direct and indirect, need no stack and no memory.
// only: -pg -O2 -O3
// calls: tick=5000000 tock=5000000 stop=1
#include "scenario.h"

#include <sys/resource.h>

// On i386, clang makes no tail call with new arguments unless it is told to.
#ifdef __clang__
#define TAIL __attribute__((musttail))
#else
#define TAIL
#endif

KEEP long tick(long left);
static long (*volatile next)(long) = tick;

KEEP long stop(long left)
{
    EFFECT();
    return left + 42;
}

KEEP long tock(long left)
{
    if (left == 1)
        TAIL return stop(left);
    TAIL return next(left - 1);
}

KEEP long tick(long left)
{
    EFFECT();
    TAIL return tock(left - 1);
}

int main(void)
{
    struct rusage before, after;
    CHECK(getrusage(RUSAGE_SELF, &before) == 0);
    printf("%ld\n", tick(10000000));
    CHECK(getrusage(RUSAGE_SELF, &after) == 0);
    CHECK(after.ru_maxrss - before.ru_maxrss < 8192);
}
