// backtrace() finds the program's frames, in order: cold, hot, and from a signal handler.
// flags: -rdynamic -fasynchronous-unwind-tables -ldl
// calls: trace_outer=3002 trace_inner=3002 trace_print=3
#include "scenario.h"

#include <dlfcn.h>
#include <execinfo.h>

enum action { NOTHING, PRINT, SIGNAL };

KEEP void trace_print(__attribute__((unused)) int number)
{
    void *frames[64];
    const int depth = backtrace(frames, 64);
    for (int i = 0; i < depth; i++) {
        Dl_info info;
        if (dladdr((char *)frames[i] - 1, &info) && info.dli_sname &&
            (strncmp(info.dli_sname, "trace_", 6) == 0 || strcmp(info.dli_sname, "main") == 0))
            printf("%s ", info.dli_sname);
    }
    putchar('\n');
}

KEEP void trace_inner(enum action action)
{
    if (action == PRINT)
        trace_print(0);
    if (action == SIGNAL)
        raise(SIGUSR1);
    EFFECT();
}

KEEP void trace_outer(enum action action)
{
    trace_inner(action);
    EFFECT();
}

int main(void)
{
    handle(SIGUSR1, trace_print, 0);
    trace_outer(PRINT);
    trace_outer(SIGNAL);
    for (int i = 1; i <= 3000; i++)
        trace_outer(i == 3000 ? PRINT : NOTHING);
    EFFECT();
}
