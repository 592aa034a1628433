// Under -finstrument-functions, nearly all its calls are to tiny functions.
#include <cstdio>
#include <vector>

template <typename T> struct Box {
    T value;
    T peek() const
    {
        return value;
    }
};

// Excluding this by name would exclude add_all too.
static long add(long a, long b)
{
    return a + b;
}

static long add_all(const std::vector<Box<long>> &boxes)
{
    long sum = 0;
    for (const Box<long> &box : boxes)
        sum = add(sum, box.peek());
    return sum;
}

int main()
{
    std::vector<Box<long>> boxes(5000, Box<long>{1});
    long sum = 0;
    for (int i = 0; i < 100; i++)
        sum += add_all(boxes);
    std::printf("%ld\n", sum);
}
