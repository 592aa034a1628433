// A loop whose time goes to libm or, with unsafe maths, to inline code.
#include "../programs/scenario.h"

#include <cmath>

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    const long terms = strtol(argv[1], nullptr, 10);
    double bits = 0;
    for (long n = 1; n <= terms; n++)
        bits += std::log2(n);
    printf("%.6g\n", bits);
}
