// What an event's counter must survive: a program that closes every descriptor and reuses their
// numbers, and a blocking call, which a hardware counter's late signal would interrupt.
#include "../programs/scenario.h"

#include <sys/mman.h>

enum { DESCRIPTORS = 700 };

KEEP void touch(size_t count)
{
    const size_t page = (size_t)getpagesize(), size = count * page;
    char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED);
    madvise(pages, size, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < size; at += page)
        ((volatile char *)pages)[at] = 1;
}

HELPER int open_descriptors(void)
{
    int count = 0;
    for (int i = 3; i < DESCRIPTORS; i++)
        count += fcntl(i, F_GETFD) >= 0;
    return count;
}

KEEP void take_all_descriptors(void)
{
    int ends[2];
    char unread[64] = "";
    for (int i = 3; i < DESCRIPTORS; i++)
        close(i);
    CHECK(pipe2(ends, O_NONBLOCK) == 0 && write(ends[1], unread, sizeof unread) == sizeof unread);
    for (int i = ends[1] + 1; i < DESCRIPTORS; i++)
        CHECK(dup2(ends[0], i) == i);
    touch(1000);
    CHECK(open_descriptors() == DESCRIPTORS - 3);
    CHECK(read(ends[0], unread, sizeof unread) == sizeof unread);
}

// How many of a process's descriptors send signals.
HELPER int signalling(pid_t process)
{
    int count = 0;
    for (int i = 3; i < DESCRIPTORS; i++) {
        char text[256];
        snprintf(text, sizeof text, "/proc/%d/fdinfo/%d", process, i);
        FILE *info = fopen(text, "r");
        while (info && fgets(text, sizeof text, info))
            count += strncmp(text, "flags:", 6) == 0 && strtol(text + 6, NULL, 8) & O_ASYNC;
        if (info)
            fclose(info);
    }
    return count;
}

KEEP void wait_without_signals(void)
{
    const int inherited = open_descriptors(), counters = signalling(getpid());
    const pid_t parent = getpid(), child = fork();
    if (child == 0) {
        CHECK(open_descriptors() == inherited);
        for (int tries = 0; signalling(parent); tries++, sleep_ms(5))
            CHECK(tries < 2000);
        _exit(0);
    }
    CHECK(status_of(child) == 0 && signalling(parent) == counters);
    printf("%d\n", counters);
}

int main(int count, char **words)
{
    if (count > 1 && strcmp(words[1], "quick") == 0)
        return 0;
    wait_without_signals();
    take_all_descriptors();
}
