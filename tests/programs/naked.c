// A naked function has no frame, so the frame pointer that its hook sees is its caller's.
// needs: x86_64
// only: -pg
// calls: caller=3000
// calls[gcc]: bare=3000
#include "scenario.h"

#ifdef __x86_64__
KEEP __attribute__((naked)) long bare(__attribute__((unused)) long n)
{
    __asm__("lea 7(%rdi), %rax\n\tret");
}

KEEP long caller(long n)
{
    const long result = bare(n);
    EFFECT();
    return result;
}

// Code without frame pointers may leave anything in that register.
UNHOOKED KEEP __attribute__((naked)) long with_bad_frame_pointer(__attribute__((unused)) long n)
{
    __asm__("push %rbp\n\tmov $1, %ebp\n\tcall other_bare\n\tpop %rbp\n\tret");
}

KEEP __attribute__((naked, used)) long other_bare(__attribute__((unused)) long n)
{
    __asm__("lea 9(%rdi), %rax\n\tret");
}

int main(void)
{
    long sum = 0;
    for (int i = 0; i < 3000; i++)
        sum += caller(i) + with_bad_frame_pointer(i);
    printf("%ld\n", sum);
}
#endif
