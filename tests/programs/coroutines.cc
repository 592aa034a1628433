// A C++20 coroutine is resumed from two threads, and ends by throwing.
// flags: -std=c++20 -pthread
// calls: square=4000 drain=2
#include "scenario.h"

#include <coroutine>

struct Generator {
    struct promise_type {
        long value = 0;
        bool threw = false;
        Generator get_return_object()
        {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_always initial_suspend() noexcept
        {
            return {};
        }
        std::suspend_always final_suspend() noexcept
        {
            return {};
        }
        std::suspend_always yield_value(long next)
        {
            value = next;
            return {};
        }
        void return_void()
        {
        }
        void unhandled_exception()
        {
            threw = true;
        }
    };
    std::coroutine_handle<promise_type> handle;
};

KEEP long square(long n)
{
    if (n == 4000)
        throw 0;
    return n * n;
}

Generator squares()
{
    for (long n = 1;; n++)
        co_yield square(n);
}

KEEP void *drain(void *generator)
{
    const auto handle = static_cast<Generator *>(generator)->handle;
    long long sum = 0;
    for (int i = 0; i < 2000; i++) {
        handle.resume();
        sum += handle.promise().value;
    }
    printf("%lld, threw %d\n", sum, handle.promise().threw);
    return nullptr;
}

int main()
{
    Generator generator = squares();
    drain(&generator);
    join_thread(start_thread(drain, &generator));
    generator.handle.destroy();
}
