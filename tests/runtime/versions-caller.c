// Calls each function that has a stand-in, as a program or a plugin. With HOST, it loads the
// plugin.
#ifdef HOST
#include <dlfcn.h>

int main(int argc, char **argv)
{
    void *plugin = dlopen(argv[argc - 1], RTLD_LAZY);
    return plugin ? ((int (*)(void))dlsym(plugin, "call_all"))() : 1;
}
#elif __has_include("calls.h")
#ifdef OLD
#define IMPORT(name)                                                                               \
    __asm__(".symver import_" #name ", " #name "@OLD");                                            \
    long import_##name(long *, ...);
#else
#define IMPORT(name) long import_##name(long *, ...) __asm__(#name);
#endif
#define CALL IMPORT
#include "calls.h"
#undef CALL

static _Alignas(256) long zeros[64];

__attribute__((visibility("protected"))) int call_all(void)
{
#define CALL(name) import_##name(zeros, 0L, zeros, zeros, zeros, zeros);
#include "calls.h"
    return 0;
}

#ifdef AT_EXIT
__attribute__((destructor)) static void call_at_exit(void)
{
    call_all();
}
#endif

int main(void)
{
    return call_all();
}
#endif
