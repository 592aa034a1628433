// With no argument, only works. `apart` calls a plugin in a namespace of its own, and `again` loads
// it many times.
#include "../programs/scenario.h"

#include <dlfcn.h>

KEEP void work(void)
{
    burn(stretched(200));
}

KEEP void *call(void *plugin, int times)
{
    CHECK(plugin);
    int (*plugged)(int) = (int (*)(int))dlsym(plugin, "plugged");
    for (int i = 0; i < times;)
        i = plugged(i);
    return plugin;
}

KEEP int64_t load(int rounds)
{
    const int64_t start = thread_ns();
    while (rounds-- > 0)
        dlclose(call(dlopen("./plugin.so", RTLD_NOW), 1));
    return thread_ns() - start;
}

int main(int argc, char **argv)
{
    if (argc == 1) {
        work();
    } else if (strcmp(argv[1], "apart") == 0) {
        call(dlmopen(LM_ID_NEWLM, "./plugin.so", RTLD_NOW), 100000);
    } else {
        const int64_t first = load(1000);
        load(15000);
        printf("%d\n", (int)(100 * load(1000) / first));
    }
    EFFECT();
}
