// Time in assembly whose unwind table is wrong, as some of libc's is, goes to its counted caller.
// needs: native x86_64 sampler
// only: -pg auto
// shares: caller=70-100
#include "scenario.h"

// The table says nothing of the two pushes.
void misdescribed(long turns);
__asm__(".text\nmisdescribed:\n.cfi_startproc\npush $0\npush $0\n"
        "1: dec %rdi\njns 1b\nadd $16, %rsp\nret\n.cfi_endproc\n");

KEEP void caller(long turns)
{
    misdescribed(turns);
    EFFECT();
}

int main(void)
{
    for (int i = 0; i < 10 * HOT; i++)
        caller(0);
    for (int i = 0; i < stretched(200000); i++)
        caller(2000);
    EFFECT();
}
