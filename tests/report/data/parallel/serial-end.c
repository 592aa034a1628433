// One short region, and then a long time in which its worker has nothing to do.
#include <unistd.h>

int main(void)
{
#pragma omp parallel num_threads(2)
    usleep(1000);
    usleep(200000);
}
