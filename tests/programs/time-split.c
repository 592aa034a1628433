// Self time goes to the function that used it, whether in its own code, in libc or in the kernel.
// Sleeping and blocking add nothing.
// flags: -pthread
// shares: sleeper=0-2 waiter=0-2
#include "scenario.h"

KEEP void child(void)
{
    SPEND(10);
}

KEEP void parent(void)
{
    SPEND(15);
    child();
    SPEND(15);
    child();
}

KEEP void in_library(void)
{
    const int64_t start = thread_ns();
    char text[400];
    FOR_MS (30)
        for (int i = 0; i < 20; i++)
            CHECK(snprintf(text, sizeof text, "%f", 1e300 * i) > 0);
    state_truth(__func__, thread_ns() - start);
}

KEEP void in_kernel(void)
{
    static char buffer[1 << 22];
    const int64_t start = thread_ns();
    const int file = open("/dev/zero", O_RDONLY);
    FOR_MS (30)
        CHECK(read(file, buffer, sizeof buffer) > 0);
    state_truth(__func__, thread_ns() - start);
}

KEEP void *sleeper(void *unused)
{
    sleep_ms(60);
    return unused;
}

KEEP void waiter(void)
{
    join_thread(start_thread(sleeper, NULL));
}

KEEP void fitful(void)
{
    for (int i = 0; i < 4; i++) {
        SPEND(5);
        sleep_ms(10);
    }
}

int main(void)
{
    parent();
    in_library();
    sleeper(NULL);
    in_kernel();
    waiter();
    fitful();
}
