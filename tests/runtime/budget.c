// Programs that spend the budget for timing in different ways.
#include "../programs/scenario.h"

// clang-format off
#define TEN(m, p) m(p##0) m(p##1) m(p##2) m(p##3) m(p##4) m(p##5) m(p##6) m(p##7) m(p##8) m(p##9)
#define HUNDRED(m, p) TEN(m, p##0) TEN(m, p##1) TEN(m, p##2) TEN(m, p##3) TEN(m, p##4) \
    TEN(m, p##5) TEN(m, p##6) TEN(m, p##7) TEN(m, p##8) TEN(m, p##9)
#define EACH(m) HUNDRED(m, f0) HUNDRED(m, f1) HUNDRED(m, f2) HUNDRED(m, f3) HUNDRED(m, f4)
#define DEFINE(name) KEEP static void name(void) { EFFECT(); }
#define ADDRESS(name) name,
EACH(DEFINE)
static void (*const functions[])(void) = {EACH(ADDRESS)};
// clang-format on

KEEP static void call_each(int count, int rounds)
{
    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < count; i++)
            functions[i]();
    EFFECT();
}

KEEP static void grows(int64_t ns)
{
    if (ns)
        for (const int64_t end = clock_ns(CLOCK_MONOTONIC) + ns; clock_ns(CLOCK_MONOTONIC) < end;)
            EFFECT();
}

KEEP static void grow(void)
{
    for (int i = 0; i < 300000 + stretched(500); i++)
        grows(i < 300000 ? 0 : 200000);
    EFFECT();
}

KEEP static void once(void)
{
    burn(2);
}

KEEP static void on_own_stack(size_t size)
{
    const stack_t stack = {.ss_sp = malloc(size), .ss_size = size};
    if (sigaltstack(&stack, NULL) != 0)
        exit(77);
    FOR_MS (stretched(100))
        call_each(1, 10000);
}

// Each of its frames has 20,000 rules for an unwind to run.
UNHOOKED KEEP static void call_back(int depth, void (*function)(void))
{
    __asm__ volatile(".rept 20000\n.cfi_escape 0x2e, 0\n.endr");
    if (depth)
        call_back(depth - 1, function);
    else
        for (int i = 0; i < 20; i++)
            function();
    EFFECT();
}

KEEP static void brief(void)
{
    spin(1000);
}

KEEP static void descend(int depth)
{
    if (depth) {
        descend(depth - 1);
    } else {
        call_back(20, f000);
        call_back(10, brief);
    }
    EFFECT();
}

UNHOOKED KEEP static void nap(void)
{
    CHECK(usleep(200) == 0);
}

// Their frames are alike, so only a return address tells their waits apart.
#define NAPPER(name)                                                                               \
    KEEP static void name(void)                                                                    \
    {                                                                                              \
        call_back(30, nap);                                                                        \
        __asm__ volatile("/* " #name " */");                                                       \
    }
NAPPER(naps_seldom)
NAPPER(naps_often)

KEEP static void work_between_naps(void)
{
    for (int i = 0; i < 10000; i++) {
        grows(10000);
        // Under strace, a sample can interrupt it: see limits.md.
        if (i % 1000 == 0)
            CHECK(usleep(200) == 0 || errno == EINTR);
    }
}

int main(int argc, char **argv)
{
    if (argc == 4)
        call_each((int)strtol(argv[2], NULL, 10), (int)strtol(argv[3], NULL, 10));
    else if (argc == 3)
        on_own_stack(strtoul(argv[2], NULL, 10));
    else if (argc == 2 && strcmp(argv[1], "waits") == 0)
        for (int i = 0; i < 40; i++)
            (i % 4 ? naps_often : naps_seldom)();
    else if (argc == 2 && strcmp(argv[1], "naps") == 0)
        work_between_naps();
    else if (argc == 2)
        for (int i = 0; i < 20000; i++)
            descend(i % 30);
    else
        grow();
    burn(2);
    once();
    EFFECT();
}
