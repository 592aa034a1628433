// splits FIRST SECOND SERIAL: runs of a region whose two threads work for that many milliseconds,
// with serial work between. Prints, as JSON, what its own clock saw: a busy machine changes that.
// With a fourth argument, the threads swap their shares in every other run.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static double worked[2], saving, inside;

static __attribute__((noinline)) void work(double ms)
{
    double start = omp_get_wtime();
    while (omp_get_wtime() < start + ms / 1e3)
        for (int i = 0; i < 2000; i++)
            __asm__ volatile("");
}

static inline __attribute__((always_inline)) void kernel(const double *shares, int swap)
{
    double took[2], start = omp_get_wtime();
#pragma omp parallel num_threads(2) // the region
    {
        double begun = omp_get_wtime();
        work(shares[omp_get_thread_num() ^ swap]);
        took[omp_get_thread_num()] = omp_get_wtime() - begun;
    }
    inside += omp_get_wtime() - start;
    worked[0] += took[0];
    worked[1] += took[1];
    saving += (took[0] > took[1] ? took[0] - took[1] : took[1] - took[0]) / 2;
}

static __attribute__((noinline)) void solve(const double *shares, int swap)
{
    kernel(shares, swap);
}

int main(int argc, char *argv[])
{
    const double shares[] = {strtod(argv[1], NULL), strtod(argv[2], NULL)};
    double start = omp_get_wtime();
    for (int i = 0; i < 20; i++) {
        solve(shares, argc > 4 && i % 2);
        work(strtod(argv[3], NULL));
    }
    double serial = omp_get_wtime() - start - inside;
    printf("{\"first\": %f, \"second\": %f, \"saving\": %f, \"serial\": %f, \"serial_ns\": %.0f}\n",
           100 * worked[0] / inside, 100 * worked[1] / inside, 100 * saving / inside,
           100 * serial / (serial + worked[0] + worked[1]), 1e9 * serial);
}
