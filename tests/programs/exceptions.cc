// Exceptions are thrown through hot and cold frames and through libc, caught, rethrown, and thrown
// inside destructors during unwinding. Time after a catch is the catcher's.
// calls: fail=3001 relay=3000 translate=3000 tidy=6000 compare=1 recover=1
// arcs: relay>fail=3000 translate>relay=3000
#include "scenario.h"

#include <exception>

struct Failure {
    int code;
};

KEEP void tidy(int *count)
{
    try {
        if (++*count % 500 == 0)
            throw Failure{0};
    } catch (const Failure &) {
        puts("caught inside a destructor");
    }
}

struct Tidy {
    int *count;
    ~Tidy()
    {
        tidy(count);
    }
};

static int tidied;

KEEP void fail(int code)
{
    if (code % 3 != 0)
        throw Failure{code};
}

KEEP void relay(int code)
{
    const Tidy guard{&tidied};
    try {
        fail(code);
    } catch (const Failure &) {
        if (code % 2 == 0)
            throw;
        std::rethrow_exception(std::current_exception());
    }
}

KEEP void translate(int code)
{
    const Tidy guard{&tidied};
    try {
        relay(code);
    } catch (const Failure &failure) {
        throw Failure{-failure.code};
    }
}

KEEP int compare(const void * /*a*/, const void * /*b*/)
{
    SPEND(15);
    fail(1);
    return 0;
}

KEEP void after_catch()
{
    EFFECT();
}

KEEP void recover()
{
    int items[2] = {0, 0};
    try {
        qsort(items, 2, sizeof *items, compare);
    } catch (const Failure &) {
        after_catch();
        SPEND(30);
    }
}

int main()
{
    long sum = 0;
    for (int i = 0; i < 3000; i++) {
        try {
            translate(i);
        } catch (const Failure &failure) {
            sum += failure.code;
        }
    }
    recover();
    printf("%ld %d\n", sum, tidied);
}
