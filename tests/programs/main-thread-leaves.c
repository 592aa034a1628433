// main ends with pthread_exit, so the last thread to finish ends the process.
// qemu-user crashes on /proc/self/cmdline once the first thread has left.
// needs: real-kernel
// flags: -pthread
// calls: survivor=1 main=1
#include "scenario.h"

static pthread_t first;

KEEP void *survivor(void *unused)
{
    join_thread(first);
    SPEND(30);
    puts("last");
    return unused;
}

int main(void)
{
    SPEND(20);
    first = pthread_self();
    start_thread(survivor, NULL);
    pthread_exit(NULL);
}
