// Rank 1 computes for three times as long as rank 0, which waits for it in MPI_Allreduce. With an
// argument, rank 0 also sleeps, and so is the slower.
// flags: -I/usr/include/x86_64-linux-gnu/mpich
#include <mpi.h>
#include <time.h>
#include <unistd.h>

static __attribute__((noinline)) void compute(long ms)
{
    struct timespec start, now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    do {
        for (int i = 0; i < 20000; i++)
            __asm__ volatile("");
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    } while ((now.tv_sec - start.tv_sec) * 1000 + (now.tv_nsec - start.tv_nsec) / 1000000 < ms);
}

int main(int argc, char *argv[])
{
    int rank, sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 4; i++) {
        compute(rank ? 75 : 25);
        if (argc > 1 && rank == 0)
            usleep(200000);
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    }
    MPI_Finalize();
    return sum != 1;
}
