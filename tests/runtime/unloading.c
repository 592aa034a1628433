// Loads and unloads plugins in one thread, while others do all that makes the runtime read modules.
#include "../programs/scenario.h"

#include <dlfcn.h>
#include <mcountx.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/select.h>
#include <unistd.h>

enum { LOOKERS = 4 };

static pthread_t threads[1 + LOOKERS];
static atomic_bool done;
static void *_Atomic last_code;

KEEP void tiny(void)
{
    EFFECT();
}

KEEP void *look_up(void *unused)
{
    while (!done)
        CHECK(dlsym(RTLD_DEFAULT, "puts"));
    return unused;
}

UNHOOKED static void linger(int number)
{
    (void)number;
    select(0, NULL, NULL, NULL, &(struct timeval){0, 30});
}

// By the time that those threads act on what they saw, another plugin may be there.
KEEP void *hold_up(void *unused)
{
    CHECK(signal(SIGUSR1, linger) != SIG_ERR);
    while (!done) {
        for (int i = 1; i <= LOOKERS; i++)
            pthread_kill(threads[i], SIGUSR1);
        usleep(100);
    }
    return unused;
}

// Its unwind table is wrong, so samples search its stack, which is full of the plugins' addresses.
UNHOOKED KEEP static void spin_among(void *code)
{
    void *volatile stale[16];
    for (int i = 0; i < 16; i++)
        stale[i] = (char *)code + 2 * (size_t)i;
    __asm__ volatile(".cfi_remember_state\n.cfi_def_cfa_offset 64" ::: "memory");
    spin(20000);
    __asm__ volatile(".cfi_restore_state" ::: "memory");
    (void)stale[0];
}

KEEP void *be_sampled(void *unused)
{
    while (!done) {
        for (int i = 0; i < 1000; i++)
            tiny();
        spin_among(last_code);
    }
    return unused;
}

KEEP void *dump(void *unused)
{
    while (!done) {
        CHECK(mcountx_dump() == 0);
        sleep_ms(2);
    }
    return unused;
}

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    const bool held = argv[2][0] == 'h';
    const int last = held ? LOOKERS : 2;
    for (int i = last; i > 0; i--)
        threads[i] = start_thread(held || i == 1 ? look_up : be_sampled, NULL);
    threads[0] = start_thread(held ? hold_up : dump, NULL);
    for (long i = 2 * strtol(argv[1], NULL, 10); i > 0; i--) {
        void *plugin = dlopen(i % 2 ? "./odd.so" : "./even.so", RTLD_NOW);
        CHECK(plugin);
        last_code = dlsym(plugin, i % 2 ? "odd" : "even");
        CHECK(((int (*)(int))(void *)last_code)(1) == 2);
        CHECK(dlclose(plugin) == 0);
    }
    done = true;
    for (int i = 0; i <= last; i++)
        join_thread(threads[i]);
}
