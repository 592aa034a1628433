// A forking server. Its master only waits, a helper does next to nothing, and two workers serve,
// each until the file `stop` appears. A third serves 200 requests once the file `more` does.
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile unsigned sink;

__attribute__((noinline)) void request(void)
{
    for (unsigned i = 0; i < 20000; i++)
        sink += i;
}

__attribute__((noinline)) void late_request(void)
{
    request();
    sink++;
}

__attribute__((noinline)) void serve(void)
{
    for (int i = 0; i < 20; i++)
        request();
    usleep(10000);
    sink++;
}

__attribute__((noinline)) void tidy(void)
{
    usleep(100000);
    sink++;
}

static void repeat(void (*step)(void), const char *until)
{
    for (int i = 0; i < 20000 && access(until, F_OK) != 0 && access("stop", F_OK) != 0; i++)
        step();
}

static void start_late(void)
{
    repeat(tidy, "more");
    if (fork() != 0)
        return;
    for (int i = 0; i < 200; i++)
        late_request();
    exit(EXIT_SUCCESS);
}

int main(void)
{
    for (int i = 0; i < 3; i++) {
        if (fork() != 0)
            continue;
        if (i == 0)
            start_late();
        repeat(i == 0 ? tidy : serve, "stop");
        return EXIT_SUCCESS;
    }
    while (wait(NULL) > 0)
        continue;
    return EXIT_SUCCESS;
}
