// about: a function that is tiny but for one call in 20,000, which holds most of its time
// flags: -O2
// split: spiky=4 constant=1
#include "known.h"

enum { SHORT = 16, CALLS = 20000 };

uint64_t spiky(uint64_t value, long steps);
uint64_t constant(uint64_t value);

MEASURED uint64_t spiky(uint64_t value, long steps)
{
    return work(value, steps);
}

MEASURED uint64_t constant(uint64_t value)
{
    return work(value, SHORT);
}

int main(int argc, char **argv)
{
    uint64_t value = 1;
    for (long batches = 5 * rounds_from(argc, argv); batches > 0; batches--) {
        /* The long call moves, so that it falls in step with no period of a profiler's. */
        const long spike = batches * 7919 % CALLS;
        for (long i = 0; i < CALLS; i++)
            value = constant(spiky(value, i == spike ? SHORT + 3L * SHORT * CALLS : SHORT));
    }
    return print_result(value);
}
