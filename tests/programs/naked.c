// A naked function has no frame, so the frame pointer that its hook sees is its caller's.
// needs: x86
// only: -pg
// flags: -fno-PIE -no-pie
// calls: caller=3000
// calls[gcc]: bare=3000
#include "scenario.h"

#ifdef __x86_64__
#define RETURN_N_PLUS(amount) "lea " #amount "(%rdi), %rax\n\tret"
#define PASS_N_TO(function) "push %rbp\n\tmov $1, %ebp\n\tcall " #function "\n\tpop %rbp\n\tret"
#else
#define RETURN_N_PLUS(amount) "mov 4(%esp), %eax\n\tadd $" #amount ", %eax\n\tret"
#define PASS_N_TO(function)                                                                        \
    "push %ebp\n\tmov $1, %ebp\n\tpush 8(%esp)\n\tcall " #function "\n\t"                          \
    "pop %ebp\n\tpop %ebp\n\tret"
#endif

#if defined __x86_64__ || defined __i386__
KEEP __attribute__((naked)) long bare(__attribute__((unused)) long n)
{
    __asm__(RETURN_N_PLUS(7));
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
    __asm__(PASS_N_TO(other_bare));
}

KEEP __attribute__((naked, used)) long other_bare(__attribute__((unused)) long n)
{
    __asm__(RETURN_N_PLUS(9));
}

int main(void)
{
    long sum = 0;
    for (int i = 0; i < 3000; i++)
        sum += caller(i) + with_bad_frame_pointer(i);
    printf("%ld\n", sum);
}
#endif
