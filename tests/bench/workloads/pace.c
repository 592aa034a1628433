// about: one function turns from tiny to long halfway through the run, and another the other way
// flags: -O2
// split: slows_down=4 speeds_up=3 constant=2
#include "known.h"

enum { SHORT = 16, CALLS = 1000, LONG = SHORT * CALLS };

uint64_t slows_down(uint64_t value, long steps);
uint64_t speeds_up(uint64_t value, long steps);
uint64_t constant(uint64_t value);

MEASURED uint64_t slows_down(uint64_t value, long steps)
{
    return work(value, steps);
}

/* The addition keeps the compiler from merging this with slows_down. */
MEASURED uint64_t speeds_up(uint64_t value, long steps)
{
    return work(value, steps) + 1;
}

MEASURED uint64_t constant(uint64_t value)
{
    return work(value, SHORT);
}

int main(int argc, char **argv)
{
    const long batches = 50 * rounds_from(argc, argv);
    uint64_t value = 1;
    for (long batch = 0; batch < batches; batch++) {
        for (int i = 0; i < CALLS; i++)
            value = constant(slows_down(value, SHORT));
        value = speeds_up(value, 2L * LONG);
    }
    for (long batch = 0; batch < batches; batch++) {
        for (int i = 0; i < CALLS; i++)
            value = constant(speeds_up(value, SHORT));
        value = slows_down(value, 3L * LONG);
    }
    return print_result(value);
}
