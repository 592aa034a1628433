// Calls count from the first constructor to the last destructor, around an exit from deep inside.
// exit: 7
// calls: phase=9 preinit=1 early=1 late=1 on_exit_handler=1 atexit_handler=2 first_out=1 last_out=1
#include "scenario.h"

KEEP void phase(const char *name)
{
    CHECK(write(STDOUT_FILENO, name, strlen(name)) > 0);
}

KEEP static void preinit(void)
{
    phase("preinit\n");
}

__attribute__((section(".preinit_array"), used)) static void (*preinit_entry)(void) = preinit;

KEEP static void atexit_handler(void)
{
    phase("atexit\n");
}

KEEP static void on_exit_handler(int status, void *text)
{
    CHECK(status == 7);
    phase(text);
}

KEEP __attribute__((constructor(102))) static void early(void)
{
    phase("early\n");
    CHECK(atexit(atexit_handler) == 0);
    SPEND(15);
}

KEEP __attribute__((constructor)) static void late(void)
{
    phase("late\n");
}

KEEP __attribute__((destructor)) static void first_out(void)
{
    phase("first out\n");
}

KEEP __attribute__((destructor(102))) static void last_out(void)
{
    phase("last out\n");
    SPEND(15);
}

KEEP void leave(void)
{
    phase("leaving\n");
    SPEND(15);
    exit(7);
}

int main(void)
{
    CHECK(atexit(atexit_handler) == 0 && on_exit(on_exit_handler, "on_exit\n") == 0);
    leave();
}
