// A program that runs for 5 ms, less than one tick of glibc's profiler, gets a useful profile.
// needs: native
// shares: major=20-85 minor=4-25
#include "scenario.h"

KEEP void major(void)
{
    burn(4);
}

KEEP void minor(void)
{
    burn(1);
}

int main(void)
{
    major();
    minor();
}
