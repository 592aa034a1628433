// For standins.test: defines two versions of a function, which print what has been reached.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

static long report(const char *name, const void *caller)
{
    Dl_info info;
    printf("%s %s\n", name, dladdr(caller, &info) ? info.dli_fname : "?");
    return 0;
}

#define VERSION(function, symbol, shown)                                                           \
    __asm__(".symver " #function ", " symbol);                                                     \
    long function(void)                                                                            \
    {                                                                                              \
        return report(shown, __builtin_return_address(0));                                         \
    }
#define DEFINE(name)                                                                               \
    VERSION(old_##name, #name "@OLD", #name "@OLD")                                                \
    VERSION(new_##name, #name "@@NEW", #name "@NEW")
