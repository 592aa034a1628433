// Asynchronous cancellation unwinds from any instruction, so from inside the hooks too. A pending
// deferred one must not be acted on there, as a call is no cancellation point.
// flags: -pthread -fasynchronous-unwind-tables
// calls: spin_forever=40 clean_up=40 while_pending=20000
#include "scenario.h"

#include <semaphore.h>

static sem_t ready;
static int cleaned, finished;

KEEP void tiny(void)
{
    EFFECT();
}

KEEP void clean_up(void *count)
{
    ++*(int *)count;
}

KEEP void *spin_forever(void *unused)
{
    pthread_cleanup_push(clean_up, &cleaned);
    CHECK(sem_post(&ready) == 0);
    // NOLINTNEXTLINE(cert-pos47-c): the subject of the test
    CHECK(pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL) == 0);
    for (;;)
        tiny();
    pthread_cleanup_pop(0);
    return unused;
}

KEEP void while_pending(void)
{
    finished++;
}

UNHOOKED static void *cancel_self(void *unused)
{
    CHECK(pthread_cancel(pthread_self()) == 0);
    for (int i = 0; i < HOT; i++)
        while_pending();
    pthread_testcancel();
    return unused;
}

int main(void)
{
    CHECK(sem_init(&ready, 0, 0) == 0);
    for (int i = 0; i < 40; i++) {
        const pthread_t thread = start_thread(spin_forever, NULL);
        CHECK(sem_wait(&ready) == 0);
        spin(i * 2000L);
        CHECK(pthread_cancel(thread) == 0);
        CHECK(join_thread(thread) == PTHREAD_CANCELED);
    }
    CHECK(join_thread(start_thread(cancel_self, NULL)) == PTHREAD_CANCELED);
    printf("%d %d\n", cleaned, finished);
}
