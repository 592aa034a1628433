#include "tools/check/launch.h"

#include <stdlib.h>
#include <string.h>

#include "tools/common/alloc.h"

bool launch(struct run *run, const char *launcher, char *const command[], int output,
            struct mcx_error *error)
{
    size_t length = 0;
    while (command[length])
        length++;
    char *words = xstrdup(launcher);
    char **argv = xcalloc(strlen(words) + length + 1, sizeof *argv);
    size_t count = 0;
    for (char *rest = words, *word; (word = strsep(&rest, " \t"));)
        if (*word)
            argv[count++] = word;
    memcpy(argv + count, command, length * sizeof *argv);

    bool started = run_program(run, argv, output, error);
    if (started && count) {
        free(run->program);
        run->program = xstrdup(command[0]);
    }
    free(argv);
    free(words);
    return started;
}
