// OpenMP's outlined bodies have names that gprof drops, and its idle workers run no profiled code.
// needs: -fopenmp
// only: gcc
// flags: -fopenmp
// env: OMP_WAIT_POLICY=passive
// calls: term=200000 task=4 bystander=1
// arcs: bystander>term=0
// shares: bystander=0-2
#include "scenario.h"

KEEP long term(long n)
{
    EFFECT();
    return n % 7;
}

KEEP void task(void)
{
    SPEND(10);
}

KEEP void bystander(void)
{
    EFFECT();
}

int main(void)
{
    long sum = 0;
    bystander();
#pragma omp parallel for reduction(+ : sum) num_threads(8)
    for (long i = 0; i < 200000; i++)
        sum += term(i);
#pragma omp parallel num_threads(3)
#pragma omp single
    for (int i = 0; i < 4; i++) {
#pragma omp task
        task();
    }
    printf("%ld\n", sum);
}
