// about: two tiny functions whose time is several frames deep in libc
// flags: -O2
// split: often=3 seldom=1
#include "known.h"

int often(int value);
int seldom(int value);

static char text[32];

MEASURED int often(int value)
{
    return snprintf(text, sizeof text, "%d apples", value) + 1000;
}

MEASURED int seldom(int value)
{
    return snprintf(text, sizeof text, "%d lemons", value) + 2000;
}

int main(int argc, char **argv)
{
    int value = 1000;
    for (long turns = 30000 * rounds_from(argc, argv); turns > 0; turns--)
        value = seldom(often(often(often(value))));
    return print_result((uint64_t)value);
}
