// All the time is spent after a longjmp has landed, and before the next hook.
#include "../programs/scenario.h"

#include <setjmp.h>

static jmp_buf back;

KEEP void leave(void)
{
    longjmp(back, 1);
}

KEEP void land(void)
{
    if (!setjmp(back))
        leave();
    burn(stretched(200));
}

int main(void)
{
    land();
}
