// A collector walks the frames of excluded functions, and finds real return addresses there. Their
// time stays with the caller.
// flags: -rdynamic -fno-omit-frame-pointer -ldl
// env: MCOUNTX_EXCLUDE=nothing,gc_*,m?tator
// calls: gc_scan=1 gc_collect=1 mutator=1 included=1
// shares: gc_collect=0-1 mutator=0-1
#include "scenario.h"

#include <dlfcn.h>

HELPER void *without_signature(void *address)
{
#ifdef __aarch64__
    __asm__("mov x30, %0\n\thint 7\n\tmov %0, x30" : "+r"(address) : : "x30"); // xpaclri
#endif
    return address;
}

KEEP void gc_scan(void)
{
    void **frame = __builtin_frame_address(0);
    for (int i = 0; i < 3; i++, frame = frame[0]) {
        Dl_info info;
        CHECK(dladdr(without_signature(frame[1]), &info) && info.dli_sname);
        puts(info.dli_sname);
    }
}

KEEP void included(void)
{
    SPEND(20);
}

KEEP void gc_collect(void)
{
    gc_scan();
    state_truth("owner", burn(20));
    included();
    EFFECT();
}

KEEP void mutator(void)
{
    gc_collect();
    state_truth("owner", burn(20));
}

KEEP void owner(void)
{
    mutator();
    EFFECT();
}

int main(void)
{
    owner();
}
