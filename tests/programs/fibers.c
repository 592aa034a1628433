// Fibers switch from inside nested calls, and are then abandoned: live frames, stacks and all.
// calls: enter=6000 yield=6000 produce=6000 fiber_main=4 afterwards=1
// arcs: produce>yield=6000 fiber_main>produce=6000
#include "scenario.h"

#include <sys/mman.h>
#include <ucontext.h>

enum { FIBERS = 4, STACK = 1 << 17, ROUNDS = 1500 };

static ucontext_t scheduler, fibers[FIBERS];
static long sum;

KEEP void yield(int id)
{
    CHECK(swapcontext(&fibers[id], &scheduler) == 0);
}

KEEP long produce(int id, long value)
{
    sum += value;
    yield(id);
    return value + id;
}

KEEP void fiber_main(int id)
{
    for (long value = 1;;)
        value = produce(id, value);
}

KEEP void enter(int id)
{
    CHECK(swapcontext(&scheduler, &fibers[id]) == 0);
}

KEEP void create(int id)
{
    void *stack = mmap(NULL, STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(stack != MAP_FAILED && getcontext(&fibers[id]) == 0);
    fibers[id].uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK};
    makecontext(&fibers[id], (void (*)(void))fiber_main, 1, id);
}

KEEP void afterwards(void)
{
    SPEND(30);
}

int main(void)
{
    void *stacks[FIBERS];
    for (int id = 0; id < FIBERS; id++) {
        create(id);
        stacks[id] = fibers[id].uc_stack.ss_sp;
    }
    for (int i = 0; i < ROUNDS * FIBERS; i++)
        enter(i % FIBERS);
    for (int id = 0; id < FIBERS; id++)
        CHECK(munmap(stacks[id], STACK) == 0);
    afterwards();
    printf("%ld\n", sum);
}
