// Spends 400, 200, 100 and 100 million instructions in four functions, the last of them tiny.
#include "../programs/scenario.h"

HELPER void execute(long instructions)
{
    long turns = instructions / 2;
#ifdef __aarch64__
    __asm__ volatile("1: subs %0, %0, 1\n b.ne 1b" : "+r"(turns) : : "cc");
#else
    __asm__ volatile("1: dec %0\n jnz 1b" : "+r"(turns) : : "cc");
#endif
}

#define SPENDER(name, instructions)                                                                \
    KEEP void name(void)                                                                           \
    {                                                                                              \
        execute(instructions);                                                                     \
    }

SPENDER(large, 4000000)
SPENDER(medium, 2000000)
SPENDER(small, 1000000)
SPENDER(tiny, 100)

int main(void)
{
    for (int round = 0; round < 100; round++) {
        small();
        medium();
        large();
        for (int i = 0; i < 10000; i++)
            tiny();
    }
}
