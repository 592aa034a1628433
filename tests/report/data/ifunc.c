// Once this library is stripped, no symbol covers the code that `chosen` runs.
#include "spin.h"

static void variant(void)
{
    SPIN(200000);
}

__attribute__((used)) static void (*resolve(void))(void)
{
    return variant;
}

void chosen(void) __attribute__((ifunc("resolve")));
