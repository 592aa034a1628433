// A function that reads its own return address gets the real one, with no option set.
// flags: -rdynamic -ldl
// calls: who_called=3000 who_called_later=3000 asker=3000
#include "scenario.h"

#include <dlfcn.h>

KEEP void other(void)
{
    EFFECT();
}

KEEP void *who_called(void)
{
    EFFECT();
    return __builtin_return_address(0);
}

KEEP void *who_called_later(int calls)
{
    while (calls-- > 0)
        other();
    return __builtin_return_address(0);
}

HELPER bool is_in_asker(void *address)
{
    Dl_info info;
    return dladdr(address, &info) && info.dli_sname && strcmp(info.dli_sname, "asker") == 0;
}

KEEP void asker(int n)
{
    CHECK(is_in_asker(who_called()));
    CHECK(is_in_asker(who_called_later(n % 3)));
}

int main(void)
{
    for (int i = 0; i < 3000; i++)
        asker(i);
}
