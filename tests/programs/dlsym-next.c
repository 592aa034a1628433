// dlsym(RTLD_NEXT) searches from its caller's module, which it finds by its return address. After a
// tail call, that is the return address of a profiled function.
// flags: -Wl,--no-as-needed -lm -ldl
// calls: next=3000 next_again=3000
#include "scenario.h"

#include <dlfcn.h>

KEEP void *next(const char *name)
{
    return dlsym(RTLD_NEXT, name);
}

KEEP void *next_again(const char *name)
{
    EFFECT();
    return next(name);
}

int main(void)
{
    // libm comes before the runtime in the search order, so a search from the runtime misses it.
    void *const expected = dlsym(RTLD_NEXT, "tgamma");
    CHECK(expected);
    for (int i = 0; i < 3000; i++)
        CHECK(next_again("tgamma") == expected);
}
