// One thread has nothing to do but wait for its turn.
#include <stddef.h>
#include <unistd.h>

static volatile size_t count = 20;

int main(void)
{
    const size_t turns = count;
#pragma omp parallel for ordered schedule(dynamic) num_threads(2)
    for (size_t i = 0; i < turns; i++) {
        if (i % 2 == 0) {
#pragma omp ordered
            usleep(10000);
        }
    }
}
