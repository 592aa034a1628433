#include "tools/common/filter.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/common/alloc.h"

// The input waits in a file in memory, so neither side can block the other.
static int hold_input(const char *input)
{
    int descriptor = memfd_create("input", MFD_CLOEXEC);
    if (descriptor < 0 ||
        (dprintf(descriptor, "%s", input) >= 0 && lseek(descriptor, 0, SEEK_SET) == 0))
        return descriptor;
    close(descriptor);
    return -1;
}

// Returns 0 or an errno value.
static int start(pid_t *pid, const char *const argv[], const char *input, int output)
{
    int held = hold_input(input);
    if (held < 0)
        return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, held, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int failure = posix_spawnp(pid, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(held);
    return failure;
}

static char *read_all(int descriptor)
{
    char *text = NULL;
    size_t length = 0;
    size_t capacity = 0;
    for (;;) {
        text = xgrow(text, length + BUFSIZ, &capacity, 1);
        ssize_t got = read(descriptor, text + length, capacity - length - 1);
        if (got > 0)
            length += (size_t)got;
        else if (got == 0 || errno != EINTR)
            break;
    }
    text[length] = '\0';
    return text;
}

static bool succeeded(pid_t pid)
{
    int status;
    while (waitpid(pid, &status, 0) < 0)
        if (errno != EINTR)
            return false;
    return status == 0;
}

char *filter_run(const char *const argv[], const char *input, struct mcx_error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        mcx_fail(error, "cannot run %s: %s", argv[0], strerror(errno));
        return NULL;
    }
    pid_t pid = 0;
    int failure = start(&pid, argv, input, ends[1]);
    close(ends[1]);
    char *output = read_all(ends[0]);
    close(ends[0]);
    if (failure)
        mcx_fail(error, "cannot run %s: %s", argv[0], strerror(failure));
    else if (!succeeded(pid))
        mcx_fail(error, "%s failed", argv[0]);
    else
        return output;
    free(output);
    return NULL;
}
