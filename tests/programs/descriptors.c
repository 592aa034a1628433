// The runtime holds no descriptor, and needs none of the program's: all are closed before the end.
// calls: tiny=40000
#include "scenario.h"

KEEP void tiny(void)
{
    EFFECT();
}

KEEP void work(void)
{
    for (int i = 0; i < HOT; i++)
        tiny();
    SPEND(15);
}

int main(void)
{
    work();
    for (int file = 0; file < 1024; file++)
        if (fcntl(file, F_GETFD) >= 0)
            printf("%d is open\n", file);
    CHECK(fflush(stdout) == 0);
    for (int file = 0; file < 1024; file++)
        close(file);
    work();
}
