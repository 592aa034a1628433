/*
 * measure [-r FIFO | -w FIFO] FILE [NAME=VALUE...] PROGRAM [ARGS...]
 *
 * Runs a program, and writes its wall seconds, CPU seconds and peak resident bytes to FILE. The
 * driver cannot do this itself, because a child's peak starts at the size of the process that
 * forked it. Two that open the ends of one FIFO start together, however long a wrapper has held
 * one of them up.
 */
// flags: -O2 -D_GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { FAILED = 125, KILLED = 128, PATIENCE_S = 60 };

static double wall_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static int fail(const char *what)
{
    perror(what);
    return FAILED;
}

static int execute(char **words)
{
    for (; words[1] && words[0][0] != '/' && strchr(words[0], '='); words++)
        putenv(words[0]);
    execvp(words[0], words);
    return fail(words[0]);
}

int main(int argc, char **argv)
{
    if (argc > 2 && argv[1][0] == '-') {
        // The other may have failed to start.
        alarm(PATIENCE_S);
        if (open(argv[2], O_CLOEXEC | (argv[1][1] == 'w' ? O_WRONLY : O_RDONLY)) < 0)
            return fail(argv[2]);
        alarm(0);
        argc -= 2;
        argv += 2;
    }
    if (argc < 3) {
        fputs("usage: measure [-r FIFO | -w FIFO] FILE [NAME=VALUE...] PROGRAM [ARGS...]\n",
              stderr);
        return FAILED;
    }
    const double start = wall_seconds();
    const pid_t child = fork();
    if (child == 0)
        _exit(execute(argv + 2));

    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0)
        return fail(argv[2]);
    const double wall = wall_seconds() - start;

    FILE *file = fopen(argv[1], "w");
    if (!file)
        return fail(argv[1]);
    fprintf(file, "%.6f %.6f %lld\n", wall, seconds(usage.ru_utime) + seconds(usage.ru_stime),
            usage.ru_maxrss * 1024LL);
    if (fclose(file) != 0)
        return fail(argv[1]);
    return WIFEXITED(status) ? WEXITSTATUS(status) : KILLED + WTERMSIG(status);
}
