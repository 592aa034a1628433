// about: three tiny functions beside a long one
// flags: -O2
// split: tiny=8 small=16 medium=32 large=24
#include "known.h"

enum { BATCH = 1000 };

uint64_t tiny(uint64_t value);
uint64_t small(uint64_t value);
uint64_t medium(uint64_t value);
uint64_t large(uint64_t value);

MEASURED uint64_t tiny(uint64_t value)
{
    return work(value, 8);
}

MEASURED uint64_t small(uint64_t value)
{
    return work(value, 16);
}

MEASURED uint64_t medium(uint64_t value)
{
    return work(value, 32);
}

MEASURED uint64_t large(uint64_t value)
{
    return work(value, 24L * BATCH);
}

int main(int argc, char **argv)
{
    uint64_t value = 1;
    for (long batches = 100 * rounds_from(argc, argv); batches > 0; batches--) {
        for (int i = 0; i < BATCH; i++)
            value = medium(small(tiny(value)));
        value = large(value);
    }
    return print_result(value);
}
