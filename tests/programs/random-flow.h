// A seeded random walk through calls, tail calls, callbacks, signals, jumps, exceptions and fibers,
// which keeps its own record of each arc and of each function's time. SEED and STEPS change the
// walk. The includer says whether inlined functions have hooks (INLINING), and whether to throw
// (THROWING).
#include "scenario.h"

#include <setjmp.h>
#include <ucontext.h>

#define PLAIN(X) X(alpha) X(bravo) X(charlie) X(delta)
#define OTHERS(X) X(guard) X(catcher) X(forward) X(compare) X(on_signal) X(fiber_main) X(inlined)
#define ID(name) ID_##name,
#define NAME(name) #name,
enum { PLAIN(ID) OTHERS(ID) FUNCTIONS };
static const char *const names[] = {PLAIN(NAME) OTHERS(NAME)};

enum { FIBERS = 4, STACK = 1 << 18, DEEPEST = 9 };

// A place that control can go back to. Each kind of jump stops at the nearest one only.
struct landing {
    sigjmp_buf *target; // or null for a `catch`
};

struct call {
    int caller;
    int depth;
    const landing *back;
};

static long arcs[FUNCTIONS][FUNCTIONS];
static int64_t spent[FUNCTIONS];
static long steps_left;
static uint64_t seed;
static ucontext_t home, fibers[FIBERS];
static int running;
static call in_flight; // to a function that libc or the kernel calls

HELPER unsigned choose(unsigned choices)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (seed >> 33) % choices;
}

UNHOOKED KEEP static void switch_fiber()
{
    const int from = running;
    running = (int)choose(FIBERS);
    if (running != from)
        CHECK(swapcontext(&fibers[from], &fibers[running]) == 0);
}

#define DECLARE(name) KEEP void name(int caller, int depth, const landing *back);
#define ADDRESS(name) name,
extern "C" {
PLAIN(DECLARE)
DECLARE(guard)
DECLARE(catcher)
DECLARE(forward)
KEEP int compare(const void *, const void *);
}
static void (*const plain[])(int, int, const landing *) = {PLAIN(ADDRESS)};

HELPER void work(int self)
{
    const int64_t start = thread_ns();
    spin(1500000);
    spent[self] += thread_ns() - start;
}

extern "C" inline __attribute__((always_inline)) void inlined(int caller, int depth,
                                                              const landing *back)
{
    const int self = INLINING ? ID_inlined : caller;
    arcs[caller][ID_inlined] += INLINING;
    if (choose(2))
        switch_fiber();
    else
        plain[choose(4)](self, depth + 1, back);
    if (choose(40) == 0)
        work(self);
}

HELPER void wander(int self, int depth, const landing *back)
{
    while (--steps_left > 0 && choose(DEEPEST + 2) > (unsigned)depth + 1) {
        int pair[2] = {0, 0};
        switch (choose(20)) {
        case 0:
            if (choose(4) == 0)
                work(self);
            break;
        case 1:
            switch_fiber();
            break;
        case 2:
        case 3:
            guard(self, depth + 1, back);
            break;
        case 4:
            catcher(self, depth + 1, back);
            break;
        case 5:
            if (back && back->target)
                siglongjmp(*back->target, 1);
            if (back && THROWING)
                throw 1;
            break;
        case 6:
            forward(self, depth + 1, back);
            break;
        case 7:
            in_flight = {self, depth + 1, back};
            qsort(pair, 2, sizeof *pair, compare);
            break;
        case 8:
            in_flight = {self, depth + 1, back && back->target ? back : nullptr};
            CHECK(raise(SIGUSR1) == 0);
            break;
        case 9:
        case 10:
            inlined(self, depth + 1, back);
            break;
        default:
            plain[choose(4)](self, depth + 1, back);
        }
    }
    EFFECT();
}

#define DEFINE(name)                                                                               \
    void name(int caller, int depth, const landing *back)                                          \
    {                                                                                              \
        arcs[caller][ID_##name]++;                                                                 \
        wander(ID_##name, depth, back);                                                            \
    }
PLAIN(DEFINE)

void guard(int caller, int depth, const landing *back)
{
    sigjmp_buf target;
    const landing here = {&target};
    arcs[caller][ID_guard]++;
    if (sigsetjmp(target, 0) == 0)
        inlined(ID_guard, depth, &here);
    wander(ID_guard, depth, back);
}

void catcher(int caller, int depth, const landing *back)
{
    const landing here = {nullptr};
    arcs[caller][ID_catcher]++;
    try {
        plain[choose(4)](ID_catcher, depth + 1, &here);
    } catch (int) {
        EFFECT();
    }
    wander(ID_catcher, depth, back);
}

void forward(int caller, int depth, const landing *back)
{
    arcs[caller][ID_forward]++;
    alpha(ID_forward, depth, back);
}

int compare(const void *, const void *)
{
    const call from = in_flight;
    arcs[from.caller][ID_compare]++;
    wander(ID_compare, from.depth, from.back);
    return 0;
}

extern "C" KEEP void on_signal(int)
{
    const call from = in_flight;
    arcs[from.caller][ID_on_signal]++;
    wander(ID_on_signal, from.depth, from.back);
}

extern "C" KEEP void fiber_main()
{
    while (steps_left > 0)
        wander(ID_fiber_main, 0, nullptr);
}

HELPER void state_everything()
{
    char arc[64];
    const char *mode = getenv("MCOUNTX_MODE");
    const bool all_timed = (mode && strcmp(mode, "exact") == 0) || INLINING;
    for (int callee = 0; callee < FUNCTIONS; callee++) {
        // Once a library's callback is only counted, its callers' shares are estimates.
        const bool exact = all_timed || (callee != ID_compare && callee != ID_on_signal);
        // A fiber's first function has no caller of its own.
        for (int caller = 0; caller < FUNCTIONS && callee != ID_fiber_main && exact; caller++) {
            snprintf(arc, sizeof arc, "%s>%s", names[caller], names[callee]);
            if (arcs[caller][callee])
                state_calls(arc, arcs[caller][callee]);
        }
        if (spent[callee])
            state_truth(names[callee], spent[callee]);
    }
}

int main()
{
    static char stacks[FIBERS][STACK];
    seed = getenv("SEED") ? strtoul(getenv("SEED"), nullptr, 10) : 1;
    steps_left = getenv("STEPS") ? strtol(getenv("STEPS"), nullptr, 10) : 8000;
    handle(SIGUSR1, on_signal, SA_NODEFER);
    for (int i = 0; i < FIBERS; i++) {
        CHECK(getcontext(&fibers[i]) == 0);
        fibers[i].uc_stack.ss_sp = stacks[i];
        fibers[i].uc_stack.ss_size = STACK;
        fibers[i].uc_link = &home;
        makecontext(&fibers[i], fiber_main, 0);
    }
    CHECK(swapcontext(&home, &fibers[0]) == 0);
    state_everything();
}
