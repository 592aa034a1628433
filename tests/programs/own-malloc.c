// The program's own malloc is profiled, and sees no request that the program did not make: not on a
// thread's first call, nor when sampling starts.
// flags: -fno-builtin -pthread
// calls: churn=2
// arcs: churn>malloc=40000 churn>free=40000
#include "scenario.h"

enum { UNIT = 16 };

static _Alignas(UNIT) char heap[4 << 20];
static size_t used;
static int requests;

KEEP void *malloc(size_t size)
{
    char *block = heap + used;
    used += (size + UNIT) / UNIT * UNIT;
    requests++;
    CHECK(used <= sizeof heap);
    return block;
}

KEEP void *calloc(size_t nmemb, size_t size)
{
    return malloc(nmemb * size);
}

KEEP void *realloc(void *ptr, size_t size)
{
    void *block = malloc(size);
    return ptr ? memmove(block, ptr, size) : block;
}

KEEP void free(__attribute__((unused)) void *ptr)
{
    EFFECT();
}

KEEP void churn(void)
{
    for (int i = 0; i < HOT; i++)
        free(malloc(8));
    burn(10);
}

UNHOOKED static void *routine(void *unused)
{
    const int before = requests;
    churn();
    CHECK(requests - before == HOT);
    return unused;
}

int main(void)
{
    printf("%d requests before main\n", requests);
    routine(NULL);
    join_thread(start_thread(routine, NULL));
}
