// Works in three processes: its own, a forked child, and a program that another child executes.
#include <mcountx.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spin.h"

static __attribute__((noinline)) void work(double seconds)
{
    FOR_SECONDS(seconds)
    {
        __asm__ volatile("");
    }
}

int main(int argc, char *argv[])
{
    if (argc > 1 || fork() == 0) {
        work(0.01);
        if (argc == 1) // a loss that only this process has
            MCOUNTX_REGION_END();
        return 0;
    }
    if (fork() == 0)
        return execl(argv[0], argv[0], "again", (char *)NULL);
    work(0.05);
    while (wait(NULL) > 0)
        continue;
    return 0;
}
