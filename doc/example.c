// A program to try mcountx on. Most of its time is inside libm, where glibc's -pg loses it.
#include <math.h>
#include <stdio.h>

static __attribute__((noinline)) unsigned scramble(unsigned x)
{
    for (int i = 0; i < 8; i++)
        x = (x ^ x >> 15) * 0x2c1b3c6dU;
    return x;
}

static __attribute__((noinline)) double sum_of_logs(unsigned first)
{
    double sum = 0;
    for (unsigned n = first; n < first + 100000; n++)
        sum += log2(n + 1.0);
    return sum;
}

int main(void)
{
    double sum = 0;
    unsigned x = 1;
    for (int round = 0; round < 2000; round++) {
        for (int i = 0; i < 10000; i++)
            x = scramble(x);
        sum += sum_of_logs(x % 1000);
    }
    printf("%.0f\n", sum);
    return 0;
}
