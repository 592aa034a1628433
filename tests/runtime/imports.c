// Waits in libc in several ways, as a program or a plugin, and compares the addresses of functions.
#include "../programs/scenario.h"

#include <dlfcn.h>
#include <semaphore.h>
#include <sys/uio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static bool done;
static int ends[2];
static sem_t semaphore;
static void (*volatile ending)(int) = _exit;
static int (*volatile closer)(int) = fsync;
static volatile size_t one = 1;

UNHOOKED static void *answer(void *unused)
{
    sleep_ms(60);
    CHECK(pthread_mutex_lock(&lock) == 0);
    done = true;
    CHECK(pthread_cond_signal(&changed) == 0 && pthread_mutex_unlock(&lock) == 0);
    for (int i = 0; i < 2; i++) {
        sleep_ms(60);
        CHECK(write(ends[1], "", 1) == 1);
    }
    sleep_ms(60);
    CHECK(sem_post(&semaphore) == 0);
    return unused;
}

KEEP int work(void)
{
    char bytes[8];
    CHECK(pipe(ends) == 0 && sem_init(&semaphore, 0, 0) == 0 && pthread_mutex_lock(&lock) == 0);
    const pthread_t thread = start_thread(answer, NULL);
    while (!done)
        CHECK(pthread_cond_wait(&changed, &lock) == 0);
    CHECK(pthread_mutex_unlock(&lock) == 0);
    CHECK(read(ends[0], bytes, one) == 1);
    CHECK(readv(ends[0], &(struct iovec){bytes, 1}, 1) == 1);
    CHECK(sem_timedwait(&semaphore, &(struct timespec){time(NULL) + 1000, 0}) == 0);
    join_thread(thread);
    CHECK(ending == _exit && closer == fsync && closer == dlsym(RTLD_DEFAULT, "fsync"));
    return 0;
}

int main(void)
{
    return work();
}
