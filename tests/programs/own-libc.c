// The program replaces, with profiled code, functions of libc's that a runtime might want. The
// hooks must not recurse through them, and their counts are the program's own.
// flags: -fno-builtin -U_FORTIFY_SOURCE
// calls: tiny=20000 mmap=1 munmap=1 getenv=1 memset=1 strcmp=1 rename=0
#include "scenario.h"

#include <sys/mman.h>
#include <sys/syscall.h>

KEEP void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
    return mmap64(addr, len, prot, flags, fd, offset);
}

KEEP int munmap(void *addr, size_t len)
{
    return (int)syscall(SYS_munmap, addr, len);
}

KEEP char *getenv(const char *name)
{
    return secure_getenv(name);
}

KEEP void *memset(void *s, int c, size_t n)
{
    for (volatile char *byte = s; n > 0; n--)
        *byte++ = (char)c;
    return s;
}

KEEP int strcmp(const char *s1, const char *s2)
{
    return strncmp(s1, s2, INT_MAX);
}

KEEP int rename(const char *old, const char *new)
{
    return renameat(AT_FDCWD, old, AT_FDCWD, new);
}

KEEP void tiny(void)
{
    EFFECT();
}

int main(void)
{
    char *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(page != MAP_FAILED);
    memset(page, 'x', 2);
    for (int i = 0; i < HOT; i++)
        tiny();
    SPEND(15);
    CHECK(strcmp(page, "xx") == 0 && !getenv("NO SUCH NAME") && munmap(page, 4096) == 0);
}
