// The process exits while threads are blocked, calling, and being created. What they have
// done so far is in the profile, open frames included.
// flags: -pthread
// calls: blocked=1 calling=1 prepare=40000
#include "scenario.h"

#include <semaphore.h>

static sem_t ready;

KEEP void prepare(void)
{
    EFFECT();
}

KEEP void *brief(void *unused)
{
    EFFECT();
    return unused;
}

KEEP void *blocked(void *unused)
{
    for (int i = 0; i < HOT; i++)
        prepare();
    EFFECT();
    CHECK(sem_post(&ready) == 0);
    pause();
    return unused;
}

KEEP void *never_returns(void *unused)
{
    SPEND(40);
    CHECK(sem_post(&ready) == 0);
    pause();
    return unused;
}

KEEP void *calling(__attribute__((unused)) void *unused)
{
    for (int i = 0; i < HOT; i++)
        prepare();
    CHECK(sem_post(&ready) == 0);
    for (;;)
        brief(NULL);
}

KEEP void *creating(__attribute__((unused)) void *unused)
{
    CHECK(sem_post(&ready) == 0);
    for (;;)
        join_thread(start_thread(brief, NULL));
}

int main(void)
{
    void *(*const routines[])(void *) = {blocked, never_returns, calling, creating};
    CHECK(sem_init(&ready, 0, 0) == 0);
    for (int i = 0; i < 4; i++) {
        start_thread(routines[i], NULL);
        CHECK(sem_wait(&ready) == 0);
    }
}
