// Frames that are realigned, sized at run time, both at once, or larger than a page.
// flags: -fstack-protector-strong -fstack-clash-protection
// calls: aligned=3000 variable=3000 both=3001 huge=3000 use=15002
// arcs: both>use=6002 aligned>use=3000 main>both=3001 main>huge=3000
#include "scenario.h"

#include <alloca.h>

KEEP int use(char *bytes, size_t size, size_t alignment)
{
    CHECK((uintptr_t)bytes % alignment == 0);
    memset(bytes, 1, size);
    return bytes[size - 1];
}

KEEP int aligned(void)
{
    _Alignas(128) char block[128];
    return use(block, sizeof block, 128) + 1;
}

KEEP int variable(size_t size)
{
    char block[size];
    return use(block, size, 1) + 2;
}

// Some arguments come on the stack, so the frame needs a pointer to where it was before aligning.
KEEP long both(size_t size, long a, long b, long c, long d, long e, long f, long g, long h, long ms)
{
    _Alignas(512) char block[64];
    const int used = use(block, sizeof block, 512) + use(alloca(size), size, sizeof(long));
    if (ms)
        SPEND(ms);
    return used + a + b + c + d + e + f * g - h;
}

KEEP int huge(void)
{
    char block[70000];
    return use(block, 16, 1) + 3;
}

int main(void)
{
    long sum = both(8, 1, 2, 3, 4, 5, 6, 7, 8, 30);
    aligned();
    SPEND(30);
    for (int i = 1; i <= 3000; i++)
        sum += variable(i) + both(i, 1, 2, 3, 4, 5, 6, i, 8, 0) + huge() + (i > 1 ? aligned() : 0);
    printf("%ld\n", sum);
}
