// Functions too short to time still get their shares. The work is 1 to 3, plus the same cost for
// each call, and the loop that calls them does next to none.
// needs: native sampler
// shares[auto]: one_part=13-40 three_parts=55-85 loop=0-12
// counted[auto]: one_part three_parts
// only: auto -O1 -O2 -O3
#include "scenario.h"

// Chained through the argument, so that the processor cannot overlap one call with the next.
HELPER unsigned long multiply(unsigned long value, int turns)
{
    while (turns-- > 0) {
        value *= value;
        __asm__ volatile("" : "+r"(value));
    }
    return value;
}

KEEP unsigned long one_part(unsigned long value)
{
    return multiply(value, 150);
}

KEEP unsigned long three_parts(unsigned long value)
{
    return multiply(value, 450);
}

KEEP void loop(void)
{
    unsigned long value = 3;
    FOR_MS (stretched(800))
        for (int i = 0; i < 5000; i++)
            value = three_parts(one_part(value));
}

int main(void)
{
    loop();
}
