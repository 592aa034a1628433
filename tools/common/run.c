#include "tools/common/run.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/common/clock.h"
#include "tools/common/terminal.h"

static bool is_runnable(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static const char *find_program(const char *name)
{
    const char *search = strchr(name, '/') ? NULL : getenv("PATH");
    while (search && *search) {
        size_t length = strcspn(search, ":");
        const char *path = length ? internf("%.*s/%s", (int)length, search, name) : intern(name);
        if (is_runnable(path))
            return path;
        search += length + (search[length] == ':');
    }
    return intern(name);
}

// This forks, since posix_spawn leaves glibc's reserved signals ignored in the program, and under
// emulators cannot report a failed exec. It returns 0 or an errno value.
static int start(struct run *run, char *const argv[], int output, const sigset_t *mask)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return errno;
    run->pid = fork();
    if (run->pid == 0) {
        sigprocmask(SIG_SETMASK, mask, NULL);
        if (output == STDOUT_FILENO || dup2(output, STDOUT_FILENO) >= 0)
            execv(run->program, argv);
        int cause = errno;
        _exit(write(report[1], &cause, sizeof cause) < 0 ? 126 : 127);
    }
    int failure = run->pid < 0 ? errno : 0;
    close(report[1]);
    if (read(report[0], &failure, sizeof failure) > 0)
        waitpid(run->pid, NULL, 0);
    close(report[0]);
    return failure;
}

// Leaves the program a zombie, whose CPU clock can still be read.
static void await_end(pid_t pid, const sigset_t *awaited)
{
    for (;;) {
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)pid, &info, WEXITED | WNOWAIT | WNOHANG) != 0 || info.si_pid)
            return;
        // The terminal sends its signals to the program too.
        int number = sigwaitinfo(awaited, &info);
        if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL)
            kill(pid, number);
    }
}

static uint64_t timeval_ns(struct timeval time)
{
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_usec * 1000;
}

static void collect(struct run *run)
{
    clockid_t clock;
    uint64_t own = clock_getcpuclockid(run->pid, &clock) == 0 ? clock_ns(clock) : 0;
    int status = 0;
    struct rusage usage = {0};
    wait4(run->pid, &status, 0, &usage);
    uint64_t all = timeval_ns(usage.ru_utime) + timeval_ns(usage.ru_stime);
    run->cpu_ns = own && own < all ? own : all;
    run->children_cpu_ns = all - run->cpu_ns;
    run->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    run->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
}

// Returns 0 or an errno value.
static int supervise(struct run *run, char *const argv[], int output)
{
    static const int numbers[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    sigset_t awaited;
    sigset_t mask;
    sigemptyset(&awaited);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaddset(&awaited, numbers[i]);
    (void)signal(SIGCHLD, SIG_DFL); // if it is ignored, the exit status is thrown away
    sigprocmask(SIG_BLOCK, &awaited, &mask);

    uint64_t started = clock_ns(CLOCK_MONOTONIC);
    int failure = start(run, argv, output, &mask);
    if (!failure) {
        await_end(run->pid, &awaited);
        run->wall_ns = clock_ns(CLOCK_MONOTONIC) - started;
        collect(run);
    }
    while (sigtimedwait(&awaited, NULL, &(struct timespec){0}) > 0)
        continue; // these were meant for the program
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return failure;
}

// Files are stamped by a clock that moves once a kernel tick, so wait for it to pass the present.
static uint64_t next_file_time(void)
{
    for (uint64_t now = clock_ns(CLOCK_REALTIME);
         clock_ns(CLOCK_REALTIME_COARSE) <= now && clock_ns(CLOCK_REALTIME) >= now;)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    return clock_ns(CLOCK_REALTIME_COARSE);
}

// Our runtime's profiles say when they began. glibc's has only its name and its file's time.
static const char *find_profile(struct run *run, uint64_t since_ns)
{
    family_started(&run->family, since_ns, (uint64_t)run->pid);
    const struct member *own = run->family.members;
    for (size_t i = 0; i < run->family.count; i++)
        own = run->family.members[i].run.pid == (uint64_t)run->pid ? &run->family.members[i] : own;
    if (run->family.count)
        return intern(own->gmon);
    const char *prefix = getenv("GMON_OUT_PREFIX");
    const char *path = prefix ? internf("%s.%ld", prefix, (long)run->pid) : intern("gmon.out");
    struct stat status;
    // Some file systems keep whole seconds.
    if (stat(path, &status) == 0 &&
        timespec_ns(status.st_mtim) >=
            since_ns - (status.st_mtim.tv_nsec ? 0 : since_ns % NS_PER_SECOND))
        return path;
    return NULL;
}

bool run_program(struct run *run, const char *launcher, char *const command[], int output,
                 struct mcx_error *error)
{
    SCOPED char *words = xstrdup(launcher);
    SCOPED_TABLE(char *) argv = {0};
    for (char *rest = words, *word; (word = strsep(&rest, " \t"));)
        if (*word)
            TABLE_APPEND(argv, word);
    const bool launched = argv.count > 0;
    for (size_t i = 0; i == 0 || command[i - 1]; i++)
        TABLE_APPEND(argv, command[i]);
    *run = (struct run){.program = find_program(argv.rows[0])};
    (void)fflush(NULL);
    uint64_t since_ns = next_file_time();
    int failure = supervise(run, argv.rows, output);
    if (failure)
        return mcx_fail(error, "cannot run %s: %s", argv.rows[0], strerror(failure));
    if (launched)
        run->program = intern(command[0]);
    run->gmon_path = find_profile(run, since_ns);
    return true;
}

void run_free(struct run *run)
{
    family_free(&run->family);
    *run = (struct run){0};
}

const char *scratch_make(void)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    SCOPED char *path = xformat("%s/mcountx.XXXXXX", parent);
    if (!mkdtemp(path))
        die("cannot make a directory in %s: %s (set TMPDIR)", parent, strerror(errno));
    SCOPED char *pattern = xcalloc(2 * strlen(path) + sizeof "/gmon.out", 1);
    char *end = pattern;
    for (const char *at = path; *at; at++)
        end = mempcpy(end, *at == '%' ? "%%" : at, *at == '%' ? 2 : 1);
    stpcpy(end, "/gmon.out");
    setenv("MCOUNTX_OUTPUT", pattern, 1);
    return intern(path);
}

void scratch_remove(const char *path)
{
    DIR *directory = opendir(path);
    for (const struct dirent *entry; directory && (entry = readdir(directory));)
        unlinkat(dirfd(directory), entry->d_name, 0);
    if (directory)
        closedir(directory);
    rmdir(path);
}
