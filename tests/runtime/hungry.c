// Makes the runtime want memory for everything: threads, depth, arcs, samples and regions.
#include "../programs/scenario.h"

#include <mcountx.h>

#define TEN_TIMES(x) x, x, x, x, x, x, x, x, x, x

static int calls;

KEEP void tiny(void)
{
    calls++;
}

KEEP void descend(int depth)
{
    calls++;
    if (depth > 0)
        descend(depth - 1);
    EFFECT();
}

KEEP void *routine(void *unused)
{
    MCOUNTX_REGION("routine");
    calls++;
    errno = EDOM;
    descend(10000);
    TEN_TIMES(TEN_TIMES(TEN_TIMES(tiny())));
    for (int i = 0; i < HOT; i++)
        tiny();
    CHECK(errno == EDOM);
    burn(5);
    return unused;
}

UNHOOKED int main(void)
{
    routine(NULL);
    join_thread(start_thread(routine, NULL));
    printf("%d\n", calls);
}
