// Paints the stack, makes profiled calls, and prints how much of the paint they spoiled.
#include "../programs/scenario.h"

#include <mcountx.h>

enum { PAINTED = 32768, MARGIN = 256, PAINT = 0xa5 };

KEEP void leaf(long turns)
{
    spin(turns);
    EFFECT();
}

UNHOOKED KEEP static volatile unsigned char *paint(void)
{
    volatile unsigned char *top = __builtin_frame_address(0);
    for (int depth = MARGIN; depth <= PAINTED; depth++)
        top[-depth] = PAINT;
    return top;
}

HELPER int spoiled(const volatile unsigned char *top)
{
    int depth = PAINTED;
    while (depth > MARGIN && top[-depth] == PAINT)
        depth--;
    return depth;
}

#define MEASURE(name, statement)                                                                   \
    do {                                                                                           \
        const volatile unsigned char *top = paint();                                               \
        statement;                                                                                 \
        printf("%d %s\n", spoiled(top), name);                                                     \
    } while (0)

#define TEN_TIMES(x) x, x, x, x, x, x, x, x, x, x

UNHOOKED static void *measure(void *unused)
{
    MEASURE("the first call", leaf(0));
    MEASURE("a long call", leaf(1000000));
    MEASURE("new call sites", (TEN_TIMES(TEN_TIMES(TEN_TIMES(leaf(0))))));
    MEASURE("hot calls", for (int i = 0; i < 300000; i++) leaf(20));
    MEASURE("a region", (MCOUNTX_REGION_BEGIN("region"), MCOUNTX_REGION_END()));
    return unused;
}

UNHOOKED int main(void)
{
    measure(NULL);
    join_thread(start_thread(measure, NULL));
}
