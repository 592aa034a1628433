// Dumps, by call and by signal, while other threads call functions, start and end.
#include "../programs/scenario.h"

#include <mcountx.h>
#include <stdatomic.h>

static atomic_bool done;
static atomic_long calls;

KEEP void tiny(void)
{
    EFFECT();
}

KEEP void *batch(void *unused)
{
    for (int i = 0; i < 3000; i++)
        tiny();
    calls += 3000;
    return unused;
}

KEEP void *keep_busy(void *in_new_threads)
{
    while (!done) {
        if (in_new_threads)
            join_thread(start_thread(batch, NULL));
        else
            batch(NULL);
    }
    return NULL;
}

int main(void)
{
    const pthread_t steady = start_thread(keep_busy, NULL);
    const pthread_t churning = start_thread(keep_busy, &done);
    for (int i = 0; i < 30; i++) {
        CHECK(pthread_kill(i % 2 ? steady : churning, SIGUSR1) == 0);
        CHECK(mcountx_dump() == 0);
        sleep_ms(1);
    }
    done = true;
    join_thread(steady);
    join_thread(churning);
    state_calls("tiny", calls);
}
