// Arguments in registers, and callees that pop their own arguments.
// needs: i386
// calls: in_registers=3000 fast=3000 pops=3000 pops_many=3000
// arcs: main>in_registers=3000 main>pops=3000 main>pops_many=3000
#include "scenario.h"

#ifdef __i386__
struct many {
    int values[40];
};

KEEP __attribute__((regparm(3))) int in_registers(int a, int b, int c)
{
    EFFECT();
    return a + 10 * b + 100 * c;
}

KEEP __attribute__((fastcall)) int fast(int a, int b, int c)
{
    EFFECT();
    return a - 10 * b + 100 * c;
}

KEEP __attribute__((stdcall)) long long pops(int a, long long b)
{
    EFFECT();
    return a * b;
}

KEEP __attribute__((stdcall)) int pops_many(struct many many)
{
    EFFECT();
    return many.values[0] + many.values[39];
}

int main(void)
{
    long long sum = 0;
    for (int i = 0; i < 3000; i++) {
        sum += in_registers(i, 2, 3) + fast(i, 4, 5) + pops(i, 1LL << 33);
        sum += pops_many((struct many){{[0] = i, [39] = 6}});
    }
    SPEND(20);
    printf("%lld\n", sum);
}
#endif
