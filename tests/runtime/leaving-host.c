// An unprofiled host that calls a plugin some number of times, and leaves as its argument says.
#include "../programs/scenario.h"

#include <dlfcn.h>
#include <sys/syscall.h>

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    void (*work)(void) = (void (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "work");
    CHECK(work);
    if (strcmp(argv[2], "signal-then-raw") == 0)
        raise(SIGUSR1);
    for (long calls = strtol(argv[1], NULL, 10); calls > 0; calls--)
        work();
    if (strcmp(argv[2], "_exit") == 0)
        _exit(5);
    if (strcmp(argv[2], "exec") == 0)
        execlp("sh", "sh", "-c", "exit 5", (char *)NULL);
    if (strcmp(argv[2], "syscall") == 0)
        syscall(SYS_exit_group, 5);
    // No import leads to this, so it is as unseen as the instruction itself.
    ((long (*)(long, ...))dlsym(RTLD_DEFAULT, "syscall"))(SYS_exit_group, 5);
}
