// pthread_exit and pthread_cancel unwind through profiled frames, and run each destructor in order.
// flags: -pthread
// calls: routine=30 hold=30 leave=30 note=60
#include "scenario.h"

#include <semaphore.h>

static sem_t ready;

KEEP void note(const char *what)
{
    fputs(what, stdout);
}

struct Noted {
    const char *what;
    ~Noted()
    {
        note(what);
    }
};

KEEP void leave(void *result)
{
    const Noted noted{"inner "};
    CHECK(sem_post(&ready) == 0);
    if (result)
        pthread_exit(result);
    for (;;)
        pause();
}

KEEP void hold(void *result)
{
    const Noted noted{"outer\n"};
    leave(result);
}

KEEP void *routine(void *result)
{
    hold(result);
    return nullptr;
}

int main()
{
    CHECK(sem_init(&ready, 0, 0) == 0);
    for (int i = 0; i < 30; i++) {
        void *const result = i % 2 ? &ready : nullptr;
        const pthread_t thread = start_thread(routine, result);
        CHECK(sem_wait(&ready) == 0);
        CHECK(result || pthread_cancel(thread) == 0);
        CHECK(join_thread(thread) == (result ? result : PTHREAD_CANCELED));
    }
}
