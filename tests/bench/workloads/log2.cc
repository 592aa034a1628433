// about: a floating-point loop whose time goes to libm, or to inline code under fast-math
// flags: -O0 -lm
#include <cmath>
#include <cstdio>
#include <cstdlib>

int main(int argc, char **argv)
{
    const int rounds = argc > 1 ? std::atoi(argv[1]) : 1;
    double sum = 0;
    for (int round = 0; round < rounds; round++)
        for (int n = 1000000; n > 0; n--)
            sum += std::log2(n);
    std::printf("%.5g\n", sum);
}
