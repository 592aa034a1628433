// A user's program, as C or C++, which uses all of mcountx.h. It spends 70 ms in 7 calls of `step`.
#include <mcountx.h>
#include <stdio.h>
#include <time.h>

static volatile int steps;

static __attribute__((noinline)) void step(void)
{
    const clock_t end = clock() + CLOCKS_PER_SEC / 100;
    MCOUNTX_REGION("one step");
    while (clock() < end) {
    }
    steps = steps + 1;
}

static void warm_up(void)
{
    mcountx_region_begin("warming up");
    mcountx_region_end();
    mcountx_pause();
    mcountx_reset();
    mcountx_resume();
}

int main(void)
{
    warm_up();
    MCOUNTX_REGION_BEGIN("all steps");
    while (steps < 7)
        step();
    MCOUNTX_REGION_END();
    printf("%d\n", steps);
    return mcountx_dump();
}
