// Recursion a million deep, direct and mutual.
// flags: -pthread
// calls: down=1 zig=500001 zag=500000 bottom=2
// arcs: down>down=1000000 zig>zag=500000 zag>zig=500000
#include "scenario.h"

enum { DEPTH = 1000000 };

KEEP long bottom(void)
{
    SPEND(10);
    return 0;
}

KEEP long down(long left)
{
    const long depth = left ? down(left - 1) + 1 : bottom();
    EFFECT();
    return depth;
}

KEEP long zig(long left);

KEEP long zag(long left)
{
    const long depth = zig(left - 1) + 1;
    EFFECT();
    return depth;
}

KEEP long zig(long left)
{
    const long depth = left ? zag(left - 1) + 1 : bottom();
    EFFECT();
    return depth;
}

KEEP void *routine(void *unused)
{
    printf("%ld\n", down(DEPTH));
    printf("%ld\n", zig(DEPTH));
    return unused;
}

int main(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(pthread_attr_init(&attributes) == 0);
    CHECK(pthread_attr_setstacksize(&attributes, 128 << 20) == 0);
    CHECK(pthread_create(&thread, &attributes, routine, NULL) == 0);
    join_thread(thread);
}
