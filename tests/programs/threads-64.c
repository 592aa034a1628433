// 64 threads call the same functions at once, and no count is lost.
// qemu has only 32 timers, too few to give every thread its lines.
// only: auto exact system-timer
// flags: -pthread
// calls: routine=64 batch=6400 tiny=1280000
// arcs: batch>tiny=1280000 routine>batch=6400
// counted[auto]: tiny
#include "scenario.h"

enum { THREADS = 64 };

static pthread_barrier_t barrier;

KEEP unsigned tiny(unsigned x)
{
    EFFECT();
    return x * 5 + 1;
}

KEEP unsigned batch(unsigned x)
{
    for (int i = 0; i < 200; i++)
        x = tiny(x);
    EFFECT();
    return x;
}

KEEP void *routine(void *value)
{
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < 100; i++)
        *(unsigned *)value = batch(*(unsigned *)value);
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    unsigned values[THREADS];
    CHECK(pthread_barrier_init(&barrier, NULL, THREADS) == 0);
    for (int i = 0; i < THREADS; i++) {
        values[i] = i;
        threads[i] = start_thread(routine, &values[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        join_thread(threads[i]);
        printf("%u\n", values[i]);
    }
}
