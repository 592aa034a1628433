// about: two tiny functions whose time is in libm
// flags: -O2 -lm
// split: often=3 seldom=1
#include "known.h"
#include <math.h>

double often(double value);
double seldom(double value);

MEASURED double often(double value)
{
    return log2(value) + 3;
}

MEASURED double seldom(double value)
{
    return log2(value) + 4;
}

int main(int argc, char **argv)
{
    double value = 5;
    for (long turns = 100000 * rounds_from(argc, argv); turns > 0; turns--)
        value = seldom(often(often(often(value))));
    return print_result((uint64_t)(value * 1000));
}
