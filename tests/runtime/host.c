// Calls the library that it was linked with, if any. Then loads, calls and unloads each argument.
#include "../programs/scenario.h"

#include <dlfcn.h>

typedef int64_t entry_function(void (*callback)(void), const char *neighbour);
#ifdef LINKED
entry_function entry;
#endif

KEEP void callback(void)
{
    SPEND(15);
}

KEEP void use(entry_function *function)
{
    state_truth("use", function(callback, getenv("NEIGHBOUR")));
}

UNHOOKED static void *use_plugin(void *path)
{
    void *plugin = dlopen(path, RTLD_NOW);
    CHECK(plugin);
    use((entry_function *)dlsym(plugin, "entry"));
    CHECK(dlclose(plugin) == 0);
    printf("%s is %s\n", (char *)path, dlopen(path, RTLD_NOW | RTLD_NOLOAD) ? "loaded" : "gone");
    return NULL;
}

int main(int argc, char **argv)
{
#ifdef LINKED
    use(entry);
#endif
    // The thread ends after the plugin has gone, and must not run any of its code then.
    for (int i = 1; i < argc; i++)
        join_thread(start_thread(use_plugin, argv[i]));
}
