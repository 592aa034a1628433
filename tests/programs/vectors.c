// The upper halves of vector registers survive, also on a thread's first call and its first sample.
// needs: avx
// flags: -mavx -pthread
// calls: combine=40000
#include "scenario.h"

typedef double vector __attribute__((vector_size(32)));

KEEP vector combine(vector a, vector b, vector c, vector d, vector e, vector f, vector g, vector h)
{
    EFFECT();
    return a + b * c + d * e + f * g + h;
}

UNHOOKED static void *routine(void *unused)
{
    const vector v = {1, 2, 3, 4};
    for (int i = 0; i < HOT; i++) {
        const vector sum = combine(v * (double)i, v, v + 1, v + 2, v + 3, v + 4, v + 5, v + 6);
        CHECK(sum[0] == i + 51 && sum[1] == 2 * i + 76);
        CHECK(sum[2] == 3 * i + 107 && sum[3] == 4 * i + 144);
    }
    return unused;
}

UNHOOKED int main(void)
{
    routine(NULL);
    join_thread(start_thread(routine, NULL));
}
