// Calls an empty function as many times as its argument says.
#include "../programs/scenario.h"

KEEP static void empty(void)
{
    EFFECT();
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    for (long calls = strtol(argv[1], NULL, 10); calls > 0; calls--)
        empty();
}
