// Each function spends its time in a library. With an argument, only the last is run.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "spin.h"

#define PHASE __attribute__((noinline)) static void

enum { BLOCKS = 2000 };

void chosen(void);

static volatile double number = 3.3;
static volatile size_t size = 1 << 16;
static void *volatile blocks[BLOCKS];

PHASE takes_logarithms(void)
{
    FOR_SECONDS(0.2) for (int i = 0; i < 20000; i++) number = log2(number + i);
}

// No import names this call's target.
PHASE calls_through_pointer(void)
{
    double (*volatile function)(double) = sin;
    FOR_SECONDS(0.2) for (int i = 0; i < 20000; i++) number = function(number + i);
}

PHASE allocates(void)
{
    FOR_SECONDS(0.3)
    {
        for (size_t i = 0; i < BLOCKS; i++)
            blocks[i] = malloc(200 + i % 7 * 100);
        for (size_t i = 0; i < BLOCKS; i++)
            free(blocks[i * 7 % BLOCKS]);
    }
}

PHASE copies(void)
{
    static char from[1 << 16];
    static char to[1 << 16];
    blocks[0] = from;
    blocks[1] = to;
    FOR_SECONDS(0.2) for (int i = 0; i < 100; i++) memcpy(blocks[1], blocks[0], size);
}

PHASE calls_an_ifunc(void)
{
    FOR_SECONDS(0.1) chosen();
}

int main(int argc, char *argv[])
{
    (void)argv;
    if (argc == 1) {
        takes_logarithms();
        calls_through_pointer();
        allocates();
        copies();
    }
    calls_an_ifunc();
    return 0;
}
