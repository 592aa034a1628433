// Named regions: nested, scoped, in threads and, given an argument, unbalanced. Also valid C++.
#include "../programs/scenario.h"

#include <mcountx.h>

KEEP int scoped(int ms)
{
    MCOUNTX_REGION("scoped");
    if (ms == 0)
        return 0;
    state_truth("scoped", burn(ms));
    return 1;
}

KEEP void *in_thread(void *unused)
{
    MCOUNTX_REGION("in a thread");
    burn(10);
    return unused;
}

int main(int argc, char **argv)
{
    char name[] = "outer";
    MCOUNTX_REGION_BEGIN(name);
    name[0] = 'X';
    for (int ms = 0; ms <= 20; ms += 10)
        scoped(ms);
    sleep_ms(30);
    burn(10);
    MCOUNTX_REGION_END();
    for (int i = 0; i < 2; i++)
        join_thread(start_thread(in_thread, NULL));
    // One buffer, and so one address, for two names.
    MCOUNTX_REGION_BEGIN(name);
    MCOUNTX_REGION_END();
    if (argc > 1) {
        MCOUNTX_REGION_END();
        MCOUNTX_REGION_END();
        MCOUNTX_REGION_BEGIN(argv[1]);
    }
}
