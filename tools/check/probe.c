#include "tools/check/probe.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gmon/text.h"
#include "tools/common/terminal.h"

// The Makefile gives these; the defaults are for tools that read this file alone.
#ifndef BINDIR
#define BINDIR "/usr/local/bin"
#define PROBEDIR "/usr/local/libexec/mcountx"
#endif

// From the configured bindir to the probes, which still holds in a staged or moved install.
static char *way_to_probes(void)
{
    static const char from[] = BINDIR "/";
    static const char to[] = PROBEDIR "/";
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    char *way = xcalloc(sizeof from + sizeof to, strlen("../"));
    char *end = way;
    for (size_t i = shared; from[i]; i++)
        if (from[i] == '/' && from[i - 1] != '/')
            end = stpcpy(end, "../");
    stpcpy(end, to + shared);
    return way;
}

static const char *find_probe(const char *name)
{
    SCOPED char *self = realpath("/proc/self/exe", NULL);
    SCOPED char *way = way_to_probes();
    const char *home = self ? internf("%.*s", (int)(file_base_name(self) - self), self) : "";
    const char *const places[] = {
        internf("%s%s", home, name), // in the build tree
        internf("%s%s%s", home, way, name),
        internf("%s/%s", PROBEDIR, name),
    };
    EACH_IN (place, places, sizeof places / sizeof *places)
        if (**place == '/' && access(*place, X_OK) == 0)
            return *place;
    die("cannot find %s/%s, which the self-test runs (install mcountx again)", PROBEDIR, name);
}

static bool collect(struct probe *probe, int output, struct mcx_error *error)
{
    const struct run *run = &probe->run;
    if (run->signal)
        return mcx_fail(error, "%s died: %s", run->program, strsignal(run->signal));
    if (run->exit_status)
        return mcx_fail(error, "%s ended with status %d", run->program, run->exit_status);
    if (pread(output, probe->output, sizeof probe->output - 1, 0) <= 0)
        return mcx_fail(error, "%s printed nothing", run->program);
    return !run->gmon_path || input_open(&probe->input, NULL, run->gmon_path, error);
}

bool probe_run(struct probe *probe, const char *launcher, const char *name, const char *task,
               struct mcx_error *error)
{
    *probe = (struct probe){0};
    const char *program = find_probe(name);
    const char *scratch = scratch_make();
    const char *log = internf("%s/output", scratch);
    int output = open(log, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    bool started =
        output < 0 ? mcx_fail(error, "cannot write %s: %s", log, strerror(errno))
                   : run_program(&probe->run, launcher,
                                 (char *[]){(char *)program, (char *)task, NULL}, output, error);
    bool worked = started && collect(probe, output, error);
    close(output);
    scratch_remove(scratch);
    if (!started)
        die("%s", error->message);
    // These came from the user, and were meant for the whole command.
    int ending = probe->run.signal;
    if (ending == SIGINT || ending == SIGQUIT || ending == SIGTERM || ending == SIGHUP)
        raise(ending);
    return worked;
}

void probe_close(struct probe *probe)
{
    input_close(&probe->input);
    run_free(&probe->run);
}

double probe_value(const struct probe *probe, const char *name)
{
    for (const char *line = probe->output; *line; line += strspn(line, "\n")) {
        const char *rest = mcx_after(line, name);
        if (rest && *rest == ' ')
            return strtod(rest, NULL);
        line += strcspn(line, "\n");
    }
    return NAN;
}
