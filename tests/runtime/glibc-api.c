// Drives the profiler through glibc's interface.
#include "../programs/scenario.h"

#include <sys/gmon.h>
#include <sys/time.h>

void moncontrol(int mode);
extern char __executable_start, etext;

KEEP void recorded(void)
{
    SPEND(10);
}

KEEP void ignored(void)
{
    burn(10);
}

int main(int argc, char **argv)
{
    struct itimerval timer;
    monstartup((unsigned long)&__executable_start, (unsigned long)&etext);
    recorded();
    moncontrol(0);
    ignored();
    moncontrol(1);
    recorded();
    CHECK(getitimer(ITIMER_PROF, &timer) == 0 && !timerisset(&timer.it_value));
    _mcleanup();
    if (argc < 2)
        return 0;

    // A second phase, in a file of its own.
    monstartup((unsigned long)&__executable_start, (unsigned long)&etext);
    CHECK(setenv("GMON_OUT_PREFIX", argv[1], 1) == 0);
    recorded();
}
