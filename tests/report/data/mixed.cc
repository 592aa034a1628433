// Two threads, a profiled library, libm, recursion and templates. With an argument, it kills
// itself.
#include <cmath>
#include <csignal>
#include <thread>
#include <unistd.h>

extern "C" int step(int n);

static volatile double sink = 3;

template <class Character, class Traits = void, class Allocator = void> struct lexer {
    static __attribute__((noinline)) void scan(int count)
    {
        for (int i = 0; i < 20 * count; i++)
            sink = std::log2(sink + 2); // the call of log2
    }
};

static __attribute__((noinline)) void divide(int depth)
{
    if (depth > 0) {
        divide(depth - 1);
        divide(depth - 1);
    }
    sink = sink + step(depth);
}

static __attribute__((noinline)) void work(int count)
{
    for (int i = 0; i < 20; i++) {
        lexer<char>::scan(count);
        usleep(1000);
    }
}

int main(int argc, char **)
{
    std::thread other(work, 5000);
    divide(17);
    work(20000);
    other.join();
    while (argc > 1 && access("killed.out.mcx", F_OK) != 0)
        work(1000);
    return argc > 1 ? raise(SIGKILL) : 0;
}
