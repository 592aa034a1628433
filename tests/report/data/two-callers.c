// `work` is called 1000 times for little, and once for the seconds in the first argument. The
// second is the exit status.
#include <stdio.h>
#include <stdlib.h>

#include "spin.h"

__attribute__((noinline)) void work(double seconds)
{
    FOR_SECONDS(seconds) SPIN(200000);
}

__attribute__((noinline)) void cheap(void)
{
    for (int i = 0; i < 1000; i++)
        work(0);
}

__attribute__((noinline)) void costly(double seconds)
{
    work(seconds);
    puts("worked");
}

int main(int argc, char *argv[])
{
    cheap();
    costly(argc > 1 ? strtod(argv[1], NULL) : 0.2);
    return argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
}
