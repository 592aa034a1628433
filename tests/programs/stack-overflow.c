// A program overflows its stack on purpose and recovers, twice. The fault may fall inside a hook.
// flags: -pthread
// calls: on_fault=2 afterwards=1
#include "scenario.h"

#include <setjmp.h>

static sigjmp_buf target;
static volatile bool forever = true;

KEEP void on_fault(int number)
{
    siglongjmp(target, number);
}

KEEP void overflow(void)
{
    if (forever)
        overflow();
    EFFECT();
}

KEEP void afterwards(void)
{
    SPEND(20);
}

KEEP void *routine(void *unused)
{
    static char alternate[1 << 16];
    const stack_t stack = {.ss_sp = alternate, .ss_size = sizeof alternate};
    CHECK(sigaltstack(&stack, NULL) == 0);
    for (volatile int i = 0; i < 2; i++) {
        if (sigsetjmp(target, 1) == 0)
            overflow();
        puts("recovered");
    }
    afterwards();
    return unused;
}

int main(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    handle(SIGSEGV, on_fault, SA_ONSTACK);
    CHECK(pthread_attr_init(&attributes) == 0);
    CHECK(pthread_attr_setstacksize(&attributes, 1 << 18) == 0);
    CHECK(pthread_create(&thread, &attributes, routine, NULL) == 0);
    join_thread(thread);
}
