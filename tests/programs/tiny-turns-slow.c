// A function that was hot and tiny keeps its time when it turns slow for good, when it is slow only
// now and then, and when the slow part is in libc.
// needs: native
// only: auto exact
// shares: changes_pace=22-42 rarely_slow=22-42 slow_in_library=22-42 main=0-8
// calls: changes_pace=20010 rarely_slow=20000 slow_in_library=20001
#include "scenario.h"

KEEP void changes_pace(int ms)
{
    if (ms)
        burn(ms);
    EFFECT();
}

KEEP void rarely_slow(int n)
{
    if (n % 4000 == 3999)
        burn(stretched(20));
    EFFECT();
}

KEEP void slow_in_library(int ms)
{
    char text[400];
    if (ms)
        FOR_MS (ms)
            for (int i = 0; i < 50; i++)
                CHECK(snprintf(text, sizeof text, "%f", 1e300 * i) > 0);
    EFFECT();
}

int main(void)
{
    for (int i = 0; i < HOT; i++) {
        changes_pace(0);
        rarely_slow(i);
        slow_in_library(0);
    }
    for (int i = 0; i < 10; i++)
        changes_pace(stretched(10));
    slow_in_library(stretched(100));
}
