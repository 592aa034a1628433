// Fibers share one stack, which is copied out and back at each switch. So one address holds the
// return addresses of several live frames in turn.
// calls: yield=3000 by_one=1500 by_ten=1500
// arcs: by_one>yield=1500 by_ten>yield=1500
#include "scenario.h"

#include <ucontext.h>

enum { STACK = 1 << 15 };

static _Alignas(16) char shared[STACK], saved[2][STACK];
static ucontext_t scheduler, fibers[2];
static long totals[2];

KEEP void yield(int id)
{
    CHECK(swapcontext(&fibers[id], &scheduler) == 0);
}

KEEP void by_one(void)
{
    yield(0);
    totals[0] += 1;
}

KEEP void by_ten(void)
{
    yield(1);
    totals[1] += 10;
}

KEEP void fiber_main(int id)
{
    for (;;)
        (id ? by_ten : by_one)();
}

KEEP void create(int id)
{
    CHECK(getcontext(&fibers[id]) == 0);
    fibers[id].uc_stack = (stack_t){.ss_sp = shared, .ss_size = STACK};
    makecontext(&fibers[id], (void (*)(void))fiber_main, 1, id);
    memcpy(saved[id], shared, STACK);
}

KEEP void enter(int id)
{
    memcpy(shared, saved[id], STACK);
    CHECK(swapcontext(&scheduler, &fibers[id]) == 0);
    memcpy(saved[id], shared, STACK);
}

int main(void)
{
    create(0);
    create(1);
    for (int i = 0; i < 3000; i++)
        enter(i % 2);
    printf("%ld %ld\n", totals[0], totals[1]);
}
