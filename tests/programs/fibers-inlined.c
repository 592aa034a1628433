// A switch of fibers inside an inlined function leaves its host with the time and calls that
// follow.
// needs: pg
// only: -finstrument-functions
// calls: pause_fiber=3 resume_fiber=4 mark=7
// arcs: worker>mark=3 scheduler>mark=4 worker>pause_fiber=3
#include "scenario.h"

#include <ucontext.h>

#define INLINED static inline __attribute__((always_inline))

static ucontext_t home, fiber;

INLINED void mark(void)
{
    EFFECT();
}

// Compilers inline no function that calls swapcontext itself.
UNHOOKED KEEP static void swap(ucontext_t *from, const ucontext_t *to)
{
    CHECK(swapcontext(from, to) == 0);
}

INLINED void pause_fiber(void)
{
    swap(&fiber, &home);
}

INLINED void resume_fiber(void)
{
    swap(&home, &fiber);
}

KEEP void worker(void)
{
    for (int i = 0; i < 3; i++) {
        pause_fiber();
        SPEND(10);
        mark();
    }
}

KEEP void scheduler(void)
{
    for (int i = 0; i < 4; i++) {
        resume_fiber();
        SPEND(5);
        mark();
    }
}

int main(void)
{
    static char stack[1 << 18];
    CHECK(getcontext(&fiber) == 0);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fiber.uc_link = &home;
    makecontext(&fiber, worker, 0);
    scheduler();
}
