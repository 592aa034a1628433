// Throws, cancels and takes backtraces through timed calls, under whichever unwinder is linked.
#include "../programs/scenario.h"

#include <dlfcn.h>
#include <stdexcept>
#include <unwind.h>

namespace
{
int cleanups;

struct Guard {
    KEEP ~Guard()
    {
        cleanups++;
    }
};

UNHOOKED _Unwind_Reason_Code print_frame(_Unwind_Context *context, void * /*unused*/)
{
    Dl_info info;
    if (dladdr(reinterpret_cast<char *>(_Unwind_GetIP(context)) - 1, &info) && info.dli_sname &&
        strncmp(info.dli_sname, "step_", 5) == 0)
        puts(info.dli_sname);
    return _URC_NO_REASON;
}
} // namespace

extern "C" {
KEEP void step_inner(int what)
{
    const Guard guard;
    if (what == 0)
        _Unwind_Backtrace(print_frame, nullptr);
    if (what == 1)
        throw std::runtime_error("thrown");
    if (what == 2)
        pause();
}

// With no cleanup, so that the unwinder passes two trampolines in a row.
KEEP void step_bare(int what)
{
    step_inner(what);
    EFFECT();
}

KEEP void step_recursive(int what, int depth)
{
    const Guard guard;
    if (depth > 0)
        step_recursive(what, depth - 1);
    else
        step_bare(what);
}

KEEP void step_rethrow(int what)
{
    try {
        step_recursive(what, 3);
    } catch (const std::exception &) {
        throw;
    }
}

KEEP void step_catch()
{
    for (int i = 0; i < 50; i++) {
        try {
            step_rethrow(1);
        } catch (const std::runtime_error &error) {
            if (i == 49) {
                SPEND(30);
                puts(error.what());
            }
        }
    }
    step_rethrow(3);
    EFFECT();
}

KEEP void step_wait()
{
    pause();
    EFFECT();
}

KEEP void *step_thread(void *with_cleanups)
{
    if (with_cleanups)
        step_recursive(2, 2);
    step_wait();
    return with_cleanups;
}
}

int main(int argc, char **argv) // NOLINT(bugprone-exception-escape)
{
    if (argc > 1) {
        const pthread_t thread = start_thread(step_thread, argv[2]);
        CHECK(pthread_cancel(thread) == 0 && join_thread(thread) == PTHREAD_CANCELED);
    } else {
        step_rethrow(0);
        step_catch();
    }
    printf("%d cleanups\n", cleanups);
}
