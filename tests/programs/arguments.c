// Arguments and results of every class pass through the hooks: integers, floats, x87 and complex
// values, structures in registers and in memory, and variable argument lists.
// flags: -lm
// calls: integers=3000 floats=3000 extended=3000 turn=3000 turn_extended=3000 pair=3000 mixed=3000
// calls: large=3000 variadic=3000
#include "scenario.h"

#include <complex.h>
#include <stdarg.h>

struct pair {
    long first, second;
};
struct mixed {
    double real;
    long whole;
};
struct large {
    long values[9];
};

KEEP long long integers(int a, long b, char c, short d, long long e, int f, int g, int h, int i)
{
    EFFECT();
    return a + 3 * b + 5LL * c + 7LL * d + 11 * e + 13LL * f + 17LL * g + 19LL * h + 23LL * i;
}

KEEP double floats(double a, float b, double c, double d, double e, double f, double g, double h)
{
    EFFECT();
    return a + 3 * b + 5 * c + 7 * d + 11 * e + 13 * f + 17 * g + 19 * h;
}

KEEP long double extended(long double x)
{
    EFFECT();
    return x + 0x1p-50L;
}

KEEP double complex turn(double complex z)
{
    EFFECT();
    return conj(z) + 1;
}

KEEP long double complex turn_extended(long double complex z)
{
    EFFECT();
    return conjl(z) + 2;
}

KEEP struct pair pair(struct pair in)
{
    EFFECT();
    return (struct pair){in.second, in.first};
}

KEEP struct mixed mixed(struct mixed in)
{
    EFFECT();
    return (struct mixed){in.real * 2, in.whole * 3};
}

KEEP struct large large(long last)
{
    EFFECT();
    return (struct large){{[0] = 1, [8] = last}};
}

KEEP double variadic(int pairs, ...)
{
    va_list arguments;
    double sum = 0;
    va_start(arguments, pairs);
    while (pairs-- > 0) {
        const int weight = va_arg(arguments, int);
        sum += weight * va_arg(arguments, double);
    }
    va_end(arguments);
    return sum;
}

int main(void)
{
    for (int i = 0; i < 3000; i++) {
        const double x = i;
        CHECK(integers(i, 1, 1, 1, 1LL << 40, 1, 1, 1, 1) == i + 87 + (11LL << 40));
        CHECK(floats(x, 1, 2, 3, 4, 5, 6, 7) == x + 378);
        CHECK(extended(x) - x == 0x1p-50L);
        CHECK(turn(x + 2 * I) == x + 1 - 2 * I);
        CHECK(turn_extended(x + 3 * I) == x + 2 - 3 * I);
        const struct pair swapped = pair((struct pair){i, -1});
        CHECK(swapped.first == -1 && swapped.second == i);
        const struct mixed scaled = mixed((struct mixed){x, i});
        CHECK(scaled.real == 2 * x && scaled.whole == 3L * i);
        CHECK(large(i).values[8] == i);
        CHECK(variadic(9, 1, x, 2, 1., 3, 1., 4, 1., 5, 1., 6, 1., 7, 1., 8, 1., 9, 2.) == x + 53);
    }
}
