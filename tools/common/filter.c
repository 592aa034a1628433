#include "tools/common/filter.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/common/alloc.h"

static bool run_helper(const char *const argv[], int input, int output, struct mcx_error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t pid;
    int failure = posix_spawnp(&pid, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return mcx_fail(error, "cannot run %s: %s", argv[0], strerror(failure));
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    return status == 0 || mcx_fail(error, "%s failed", argv[0]);
}

// Both streams are files in memory, so neither side can block the other.
char *filter_run(const char *const argv[], const char *input, struct mcx_error *error)
{
    int in = (int)syscall(SYS_memfd_create, "input", 0);
    int out = (int)syscall(SYS_memfd_create, "output", 0);
    char *text = NULL;
    if (out < 0 || pwrite(in, input, strlen(input), 0) != (ssize_t)strlen(input)) {
        mcx_fail(error, "cannot run %s: %s", argv[0], strerror(errno));
    } else if (run_helper(argv, in, out, error)) {
        size_t size = (size_t)lseek(out, 0, SEEK_END);
        text = xcalloc(size + 1, 1);
        if (pread(out, text, size, 0) < 0)
            *text = '\0';
    }
    close(in);
    close(out);
    return text;
}
