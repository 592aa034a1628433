// A cheap and a costly caller of one function, deep recursion and, given an argument, more call
// paths than any profile could hold.
#include "../programs/scenario.h"

KEEP void shared(const char *caller, int ms)
{
    if (ms)
        state_truth(caller, burn(ms));
    EFFECT();
}

KEEP void cheap(void)
{
    for (int i = 0; i < 99; i++)
        shared("under_cheap", i == 0 ? 10 : 0);
    EFFECT();
}

KEEP void costly(void)
{
    shared("under_costly", 50);
    EFFECT();
}

KEEP void pong(int depth);

KEEP void ping(int depth)
{
    if (depth > 0)
        pong(depth - 1);
    EFFECT();
}

KEEP void pong(int depth)
{
    ping(depth - 1);
    EFFECT();
}

// Each level has two functions, and each calls both of the next: 2^21 paths, with no recursion.
#define LEVEL(name, next)                                                                          \
    KEEP void name##_left(void)                                                                    \
    {                                                                                              \
        next##_left(), next##_right();                                                             \
        EFFECT();                                                                                  \
    }                                                                                              \
    KEEP void name##_right(void)                                                                   \
    {                                                                                              \
        next##_left(), next##_right();                                                             \
        EFFECT();                                                                                  \
    }
#define FIVE_LEVELS(name, next)                                                                    \
    LEVEL(name##4, next)                                                                           \
    LEVEL(name##3, name##4) LEVEL(name##2, name##3) LEVEL(name##1, name##2) LEVEL(name, name##1)

KEEP void end_left(void)
{
    EFFECT();
}

KEEP void end_right(void)
{
    EFFECT();
}

FIVE_LEVELS(d, end)
FIVE_LEVELS(c, d)
FIVE_LEVELS(b, c)
FIVE_LEVELS(a, b)

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "explode") == 0) {
        a_left();
        a_right();
        if (fork() == 0)
            _exit(0);
        wait(NULL);
    }
    cheap();
    costly();
    ping(800);
    EFFECT();
}
