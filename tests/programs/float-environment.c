// errno, the rounding mode and the exception flags are as the program left them, and the runtime
// raises no floating-point exception of its own, at exit either.
// flags: -frounding-math -pthread -lm
// calls: routine=4
#include "scenario.h"

#include <fenv.h>

KEEP void set_errno(int value)
{
    errno = value;
}

KEEP int get_errno(void)
{
    EFFECT();
    return errno;
}

// Long enough for the runtime to read the CPU clock.
KEEP void slow(void)
{
    spin(100000);
}

KEEP void *routine(void *mode)
{
    CHECK(fesetround(*(int *)mode) == 0);
    CHECK(feclearexcept(FE_ALL_EXCEPT) == 0 && feraiseexcept(FE_DIVBYZERO) == 0);
    FOR_MS (10) {
        for (int i = 1; i < 2000; i++) {
            set_errno(i);
            CHECK(errno == i && get_errno() == i);
        }
        errno = EDOM;
        slow();
        CHECK(errno == EDOM);
    }
    CHECK(fetestexcept(FE_ALL_EXCEPT) == FE_DIVBYZERO && fegetround() == *(int *)mode);
    return NULL;
}

int main(void)
{
    int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_UPWARD};
    printf("errno starts as %d\n", errno);
    for (int i = 0; i < 3; i++)
        join_thread(start_thread(routine, &modes[i]));
    routine(&modes[3]);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_ALL_EXCEPT);
}
