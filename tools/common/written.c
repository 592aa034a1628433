#include "tools/common/written.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "gmon/companion_reader.h"
#include "tools/common/alloc.h"
#include "tools/common/clock.h"
#include "tools/common/input.h"

// Files are stamped by a clock that moves once a kernel tick, so wait for it to pass the present.
struct timespec written_mark(void)
{
    uint64_t now = clock_ns(CLOCK_REALTIME);
    struct timespec mark = {0};
    for (int tries = 0; tries < 50; tries++) {
        if (clock_gettime(CLOCK_REALTIME_COARSE, &mark) != 0 || timespec_ns(mark) > now)
            break;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return mark;
}

static bool is_fresh_file(const char *path, struct timespec mark)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    if (status.st_mtim.tv_nsec == 0) // some file systems keep whole seconds
        mark.tv_nsec = 0;
    return timespec_ns(status.st_mtim) >= timespec_ns(mark);
}

// A kill may leave only the companion. One from before is changed too, as the runtime marks it.
static bool is_fresh(const char *path, struct timespec mark)
{
    char *companion = xformat("%s" MCX_COMPANION_SUFFIX, path);
    struct mcx_profile profile = {0};
    struct mcx_error ignored;
    bool fresh = is_fresh_file(path, mark) ||
                 (is_fresh_file(companion, mark) && read_companion(&profile, companion, &ignored) &&
                  !(profile.run.flags & MCX_RUN_FOLLOWED));
    mcx_profile_free(&profile);
    free(companion);
    return fresh;
}

static char *expand(const char *pattern, pid_t pid)
{
    char *number = xformat("%ld", (long)pid);
    char *path = xcalloc(strlen(pattern) + 1, strlen(number));
    for (char *to = path; *pattern; pattern++) {
        if (pattern[0] == '%' && pattern[1] == 'p') {
            to = stpcpy(to, number);
            pattern++;
        } else {
            *to++ = *pattern;
            pattern += pattern[0] == '%' && pattern[1] == '%';
        }
    }
    free(number);
    return path;
}

// Takes `base`. A run that overlaps another adds its process id, and that other may be writing too.
static char *fresh_file_of(char *base, pid_t pid, struct timespec mark)
{
    char *path = xformat("%s.%ld", base, (long)pid);
    if (is_fresh(path, mark)) {
        free(base);
        return path;
    }
    free(path);
    if (is_fresh(base, mark))
        return base;
    free(base);
    return NULL;
}

// An MPI rank adds its number to the name. Takes `base`.
static char *fresh_file(char *base, pid_t pid, struct timespec mark)
{
    static const char *const ranks[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK",   "PMI_RANK",
                                        "MV2_COMM_WORLD_RANK",  "PALS_RANKID", "SLURM_PROCID"};
    char *found = NULL;
    for (size_t i = 0; !found && i < sizeof ranks / sizeof *ranks; i++) {
        const char *rank = getenv(ranks[i]);
        found = rank ? fresh_file_of(xformat("%s.rank%s", base, rank), pid, mark) : NULL;
    }
    if (!found)
        return fresh_file_of(base, pid, mark);
    free(base);
    return found;
}

char *written_profile(pid_t pid, struct timespec mark)
{
    const char *output = getenv("MCOUNTX_OUTPUT");
    const char *prefix = getenv("GMON_OUT_PREFIX");
    char *path = output && *output ? fresh_file(expand(output, pid), pid, mark) : NULL;
    if (!path && prefix)
        path = fresh_file(xformat("%s.%ld", prefix, (long)pid), pid, mark);
    return path ? path : fresh_file(xstrdup("gmon.out"), pid, mark);
}
