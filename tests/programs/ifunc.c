// A profiled resolver runs while the program is still being relocated or, in a static program,
// before thread-local storage exists.
// On i386, clang calls an indirect function rightly only from code for a library.
// flags[clang]: -fPIC
// flags[gcc -O2]: -static
// flags[clang -O0]: -static
// flags[gcc -O3 +static-pie]: -static-pie
// calls: chosen=3000 caller=3000
// arcs: caller>chosen=3000
#include "scenario.h"

KEEP int chosen(int n)
{
    EFFECT();
    return n * 3;
}

KEEP static bool is_suitable(void)
{
    EFFECT();
    return true;
}

__attribute__((used)) static int (*resolve(void))(int)
{
    return is_suitable() ? chosen : NULL;
}

int dispatched(int n) __attribute__((ifunc("resolve")));

KEEP int caller(int n)
{
    return dispatched(n) + 1;
}

int main(void)
{
    long sum = 0;
    for (int i = 0; i < 3000; i++)
        sum += caller(i);
    printf("%ld\n", sum);
}
