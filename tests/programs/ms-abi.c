// Under the Microsoft convention, rsi, rdi and xmm6 to xmm15 survive a call.
// needs: x86_64
// calls: foreign=20000 outer=1
// arcs: outer>foreign=20000
#include "scenario.h"

#ifdef __x86_64__
#define MS_ABI __attribute__((ms_abi))

KEEP MS_ABI double foreign(long a, double b, long c, double d, long e)
{
    EFFECT();
    return (double)(a + c * e) + b * d;
}

KEEP MS_ABI void outer(void)
{
    double p = 1, q = 2, r = 3, s = 4, t = 5, u = 6;
    long v = 7, w = 8, x = 9, y = 10, z = 11;
    for (long i = 0; i < HOT; i++) {
        p += foreign(i, q, v, r, 2);
        q += 1, r += 2, s += q, t += r, u += s;
        v += 1, w += v, x ^= w, y += x, z ^= y;
    }
    printf("%.0f %.0f %.0f %ld %ld\n", p, t, u, y, z);
}

int main(void)
{
    outer();
}
#endif
