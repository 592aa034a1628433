// Prints how many timers send samples, after that many calls of that length.
#include "../programs/scenario.h"

KEEP void function(long turns)
{
    spin(turns);
    EFFECT();
}

int main(int argc, char **argv)
{
    char line[256];
    int timers = 0;
    CHECK(argc == 3);
    const long turns = strtol(argv[2], NULL, 10);
    for (long calls = strtol(argv[1], NULL, 10); calls > 0; calls--)
        function(turns);
    SPEND(20);
    FILE *list = fopen("/proc/self/timers", "r");
    CHECK(list);
    while (fgets(line, sizeof line, list))
        timers += strncmp(line, "signal: 33/0000", 15) == 0 && strtol(line + 11, NULL, 16) == 0;
    fclose(list);
    printf("%d\n", timers);
}
