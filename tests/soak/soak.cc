// Threads throw, jump out of handlers, cancel, fork, unload and dump, all at once, for as many
// seconds as the argument says. It states how many calls it has made, for the profile to match.
#include "../programs/scenario.h"

#include <array>
#include <atomic>
#include <csetjmp>
#include <dlfcn.h>
#include <mcountx.h>

namespace
{
std::atomic<bool> stopping;
std::atomic<long> throws, jumps, cancellations, forks, loads;
thread_local sigjmp_buf landing;
thread_local volatile sig_atomic_t armed;

struct Guard {
    KEEP ~Guard()
    {
        EFFECT();
    }
};
} // namespace

extern "C" {
KEEP void tiny()
{
    EFFECT();
}

KEEP void get_hot()
{
    for (int i = 0; i < 500; i++)
        tiny();
}

KEEP void on_interruption(int /*signal*/)
{
    tiny();
    tiny();
}

KEEP void leave_handler(int /*signal*/)
{
    if (armed) {
        armed = 0;
        siglongjmp(landing, 1);
    }
}

KEEP void thrower()
{
    throws++;
    throw 1;
}

KEEP void jumper()
{
    jumps++;
    armed = 1;
    CHECK(raise(SIGUSR2) == 0);
}

KEEP void descend(int depth, void (*bottom)())
{
    if (depth > 0)
        descend(depth - 1, bottom);
    else
        bottom();
    tiny();
}

KEEP void keep_throwing()
{
    try {
        const Guard guard;
        descend((int)(throws % 9), thrower);
    } catch (int) {
        get_hot();
    }
}

KEEP void keep_jumping()
{
    if (sigsetjmp(landing, 1) == 0)
        descend((int)(jumps % 9), jumper);
    get_hot();
}

KEEP void *victim(void *started)
{
    const Guard guard;
    ++*static_cast<std::atomic<long> *>(started);
    for (;;) {
        descend(3, get_hot);
        usleep(50);
    }
}

KEEP void keep_cancelling()
{
    const pthread_t thread = start_thread(victim, &cancellations);
    usleep((useconds_t)(cancellations % 7 * 300));
    CHECK(pthread_cancel(thread) == 0 && join_thread(thread) == PTHREAD_CANCELED);
}

// Every other child is ended by a signal. Each one's files are removed.
KEEP void keep_forking()
{
    const bool killed = ++forks % 2;
    const pid_t child = fork();
    if (child == 0) {
        descend(4, get_hot);
        _exit(killed ? raise(SIGTERM) : 7);
    }
    CHECK(status_of(child) == (killed ? 128 + SIGTERM : 7));
    for (const char *ending : {"", ".mcx"}) {
        char name[64];
        snprintf(name, sizeof name, "gmon.out.%d%s", child, ending);
        unlink(name);
    }
}

KEEP void keep_unloading()
{
    void *plugin = dlopen("./plugin.so", RTLD_LAZY);
    CHECK(plugin && reinterpret_cast<int (*)(int)>(dlsym(plugin, "plugged"))(1) == 2);
    loads++;
    CHECK(dlclose(plugin) == 0);
}

KEEP void keep_dumping()
{
    CHECK(mcountx_dump() == 0);
    usleep(20000);
}

KEEP void *repeat(void *step)
{
    while (!stopping)
        reinterpret_cast<void (*)()>(step)();
    return step;
}
}

int main(int argc, char **argv)
{
    const std::array steps = {keep_throwing, keep_jumping,   keep_jumping, keep_cancelling,
                              keep_forking,  keep_unloading, keep_dumping};
    std::array<pthread_t, steps.size()> threads{};
    CHECK(argc == 2);
    handle(SIGUSR1, on_interruption, SA_RESTART);
    handle(SIGUSR2, leave_handler, SA_RESTART);
    for (size_t i = 0; i < steps.size(); i++)
        threads[i] = start_thread(repeat, reinterpret_cast<void *>(steps[i]));
    const int64_t end = clock_ns(CLOCK_MONOTONIC) + strtol(argv[1], nullptr, 10) * 1000000000LL;
    for (size_t turn = 0; clock_ns(CLOCK_MONOTONIC) < end; turn++) {
        CHECK(pthread_kill(threads[turn % threads.size()], SIGUSR1) == 0);
        usleep(50);
    }
    stopping = true;
    for (const pthread_t thread : threads)
        join_thread(thread);
    state_calls("thrower", throws);
    state_calls("jumper", jumps);
    state_calls("victim", cancellations);
    state_calls("keep_forking", forks);
    printf("%ld\n", loads.load());
}
