// A fiber's frames are entered on one thread and left on another, after the first has ended.
// flags: -pthread
// calls: host=41 park=40 leg=40 tiny=80000 journey=1
// arcs: leg>tiny=80000
#include "scenario.h"

#include <ucontext.h>

enum { LEGS = 40 };

static ucontext_t fiber, current_host;

KEEP void tiny(void)
{
    EFFECT();
}

KEEP void park(void)
{
    CHECK(swapcontext(&fiber, &current_host) == 0);
}

KEEP int leg(int n)
{
    for (int i = 0; i < 1000; i++)
        tiny();
    park();
    for (int i = 0; i < 1000; i++)
        tiny();
    return n * 2;
}

KEEP void journey(void)
{
    int sum = 0;
    for (int i = 0; i < LEGS; i++)
        sum += leg(i);
    printf("%d\n", sum);
}

KEEP void *host(void *unused)
{
    CHECK(swapcontext(&current_host, &fiber) == 0);
    return unused;
}

int main(void)
{
    static char stack[1 << 17];
    CHECK(getcontext(&fiber) == 0);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    fiber.uc_link = &current_host;
    makecontext(&fiber, journey, 0);
    for (int i = 0; i <= LEGS; i++) {
        if (i % 3 == 0)
            host(NULL);
        else
            join_thread(start_thread(host, NULL));
    }
}
