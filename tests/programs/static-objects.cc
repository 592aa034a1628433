// Global, function-local and thread-local objects are profiled as they come and go.
// flags: -pthread
// calls: born=6 died=6
#include "scenario.h"

KEEP void born(const char *name) noexcept
{
    printf("+%s\n", name);
}

KEEP void died(const char *name) noexcept
{
    printf("-%s\n", name);
}

struct Named {
    const char *name;
    explicit Named(const char *text) noexcept : name(text)
    {
        born(name);
    }
    virtual ~Named()
    {
        died(name);
    }
};

static const Named global("global");
__attribute__((init_priority(102))) static const Named earliest("earliest");

KEEP void *routine(void *unused)
{
    static const Named local("local");
    thread_local const Named per_thread("per thread");
    return unused;
}

int main()
{
    join_thread(start_thread(routine, nullptr));
    join_thread(start_thread(routine, nullptr));
    routine(nullptr);
}
