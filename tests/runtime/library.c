// A shared library, or a plugin. NAME(x) lets two builds of it have different functions.
#include "../programs/scenario.h"

#include <dlfcn.h>

#ifndef NAME
#define NAME(x) library_##x
#endif

KEEP static void NAME(tiny)(void)
{
    EFFECT();
}

KEEP static int64_t NAME(slow)(void)
{
    return burn(30);
}

KEEP __attribute__((constructor)) static void NAME(load)(void)
{
    EFFECT();
}

KEEP __attribute__((destructor)) static void NAME(unload)(void)
{
    EFFECT();
}

// By a tail call, so dlopen takes this function's caller for its own. Only this library's run path
// leads to the file.
KEEP static void *NAME(open)(const char *name)
{
    return dlopen(name, RTLD_NOW);
}

// Returns the nanoseconds that it spent.
KEEP int64_t entry(void (*callback)(void), const char *neighbour)
{
    for (int i = 0; i < HOT; i++)
        NAME(tiny)();
    const int64_t spent = NAME(slow)();
    if (callback)
        callback();
    CHECK(!neighbour || NAME(open)(neighbour));
    return spent;
}
