// Each call that a fiber had open keeps the time that it spends after the fiber is resumed.
// needs: pg
// calls: outer=1 middle=1 inner=1 resume=2
#include "scenario.h"

#include <ucontext.h>

static ucontext_t scheduler, fiber;

KEEP void mark(void)
{
    EFFECT();
}

KEEP void inner(void)
{
    CHECK(swapcontext(&fiber, &scheduler) == 0);
    mark();
    SPEND(5);
}

KEEP void middle(void)
{
    inner();
    SPEND(20);
}

KEEP void outer(void)
{
    middle();
    SPEND(20);
    mark();
    EFFECT();
}

KEEP void resume(void)
{
    CHECK(swapcontext(&scheduler, &fiber) == 0);
    SPEND(10);
}

int main(void)
{
    static char stack[1 << 18];
    CHECK(getcontext(&fiber) == 0);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fiber.uc_link = &scheduler;
    makecontext(&fiber, outer, 0);
    resume();
    resume();
}
