// Functions that only libc or the kernel calls keep their counts, under the nearest profiled
// caller.
// flags: -pthread
// calls: visit=20000 initialise=1 routine=4 on_signal=6 at_exit=1 release_key=4
// arcs: search>visit=20000 main>initialise=1 signal_self>on_signal=6 mcountx_outside>routine=4
#include "scenario.h"

#include <search.h>

static pthread_key_t key;

KEEP int visit(const void *wanted, const void *item)
{
    EFFECT();
    return wanted != item;
}

KEEP void search(void)
{
    static char items[HOT];
    size_t count = HOT;
    CHECK(lfind(&items[HOT - 1], items, &count, 1, visit) == &items[HOT - 1]);
}

KEEP void release_key(void *value)
{
    CHECK(value == &key);
}

KEEP void initialise(void)
{
    CHECK(pthread_key_create(&key, release_key) == 0);
}

KEEP void *routine(void *argument)
{
    CHECK(pthread_setspecific(key, &key) == 0);
    return argument;
}

KEEP void on_signal(int number)
{
    CHECK(number == SIGUSR1);
}

KEEP void signal_self(void)
{
    for (int i = 0; i < 6; i++)
        CHECK(raise(SIGUSR1) == 0);
}

KEEP void at_exit(void)
{
    puts("at exit");
}

int main(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    CHECK(pthread_once(&once, initialise) == 0);
    search();
    for (int i = 0; i < 4; i++)
        CHECK(join_thread(start_thread(routine, &once)) == &once);
    handle(SIGUSR1, on_signal, 0);
    signal_self();
    CHECK(atexit(at_exit) == 0);
}
