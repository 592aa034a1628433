// More threads than cores: each function gets the CPU time that it used, and none for waiting its
// turn. Time under no profiled function has a row of its own.
// flags: -pthread
// calls: light=6 heavy=3
// shares: mcountx_outside=15-100 main=0-10
#include "scenario.h"

KEEP void *light(void *unused)
{
    SPEND(8);
    return unused;
}

KEEP void *heavy(void *unused)
{
    SPEND(30);
    return unused;
}

UNHOOKED static void *unprofiled(void *unused)
{
    burn(40);
    return unused;
}

int main(void)
{
    pthread_t threads[10];
    for (int i = 0; i < 10; i++)
        threads[i] = start_thread(i < 6 ? light : i < 9 ? heavy : unprofiled, NULL);
    for (int i = 0; i < 10; i++)
        join_thread(threads[i]);
}
