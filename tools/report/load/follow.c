#include "tools/report/load/follow.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "gmon/companion_reader.h"
#include "gmon/kin.h"
#include "gmon/presence.h"
#include "gmon/subtract.h"
#include "tools/common/clock.h"
#include "tools/common/input.h"
#include "tools/common/terminal.h"

enum { ACTIVE_SECONDS = 5, IDLE_PERCENT = 2 };

struct companion_file {
    const char *path;
    uint64_t inode, changed_ns; // as it was last read
    struct mcx_run run;         // zeros unless it is a process's profile
    bool is_wanted;             // by its program or its process id
    bool is_read;               // in full, or there is no need to
};

struct search {
    struct follower *follower;
    struct binary program;
    bool changed;
};

static bool is_gone(uint64_t pid)
{
    return pid && kill((pid_t)pid, 0) != 0 && errno == ESRCH;
}

void follower_start(struct follower *follower, const struct load_request *request, uint64_t pid)
{
    *follower = (struct follower){.program = request->program,
                                  .gmon = request->gmons.count ? request->gmons.rows[0] : NULL,
                                  .pid = pid,
                                  .began_ns = clock_ns(CLOCK_REALTIME)};
    if (is_gone(pid))
        die("there is no process %" PRIu64, pid);
}

const char *follower_subject(const struct follower *follower)
{
    if (follower->pid)
        return internf("process %" PRIu64, follower->pid);
    return follower->program ? follower->program : "a program";
}

// Strips the endings of a companion's name and of a checkpoint's.
static const char *profile_name(const char *path)
{
    const char *name = without_companion_suffix(path);
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, MCX_CHECKPOINT_SUFFIX) == 0
               ? intern_and_free(xstrndup(name, (size_t)(dot - name)))
               : intern(name);
}

// A program also matches by its name, since a server is often rebuilt while it runs.
static bool is_wanted(const struct search *search, const struct mcx_profile *profile)
{
    const struct follower *follower = search->follower;
    const char *file = file_base_name(profile->strings + profile->modules[0].file);
    const char *build_id = profile->strings + profile->modules[0].build_id;
    if (follower->pid)
        return profile->run.pid == follower->pid;
    return follower->gmon || !follower->program ||
           strcmp(file, file_base_name(follower->program)) == 0 ||
           (*build_id && strcmp(build_id, search->program.build_id) == 0);
}

static void look_at(struct search *search, const char *path)
{
    struct follower *follower = search->follower;
    struct stat status;
    struct mcx_profile head;
    struct mcx_error ignored;
    if (stat(path, &status) != 0)
        return;
    size_t row = TABLE_ENSURE(follower->files, KEY((uintptr_t)path), .path = path);
    struct companion_file *file = &follower->files.rows[row];
    if (file->inode == status.st_ino && file->changed_ns == timespec_ns(status.st_ctim))
        return;
    *file = (struct companion_file){
        .path = path, .inode = status.st_ino, .changed_ns = timespec_ns(status.st_ctim)};
    if (!read_companion(&head, path, true, &ignored))
        return;
    if (head.run.written_at_ns && !(head.run.flags & MCX_RUN_WINDOW)) {
        file->run = head.run;
        file->is_wanted = is_wanted(search, &head);
        search->changed = true;
    }
    mcx_profile_free(&head);
}

// Files are kept under their real names, since /proc/PID/cwd vanishes with the process.
static void search_directory(struct search *search, const char *directory)
{
    SCOPED char *real = strcmp(directory, ".") == 0 ? xstrdup(".") : realpath(directory, NULL);
    DIR *entries = real ? opendir(real) : NULL;
    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        if (fnmatch("*" MCX_COMPANION_SUFFIX, entry->d_name, 0) == 0)
            look_at(search,
                    *real == '.' ? intern(entry->d_name) : internf("%s/%s", real, entry->d_name));
    if (entries)
        closedir(entries);
}

static void look_beside(struct search *search, const char *name)
{
    look_at(search, internf("%s" MCX_COMPANION_SUFFIX, name));
    look_at(search, internf("%s" MCX_CHECKPOINT_SUFFIX MCX_COMPANION_SUFFIX, name));
}

static void search_everywhere(struct search *search)
{
    const struct follower *follower = search->follower;
    const char *output = getenv("MCOUNTX_OUTPUT");
    if (follower->gmon) {
        look_beside(search, profile_name(follower->gmon));
        return;
    }
    search_directory(search, ".");
    if (output)
        search_directory(search, internf("%.*s.", (int)(file_base_name(output) - output), output));
    if (follower->pid && follower->processes.count)
        look_beside(search, follower->processes.rows[0].name);
    else if (follower->pid)
        search_directory(search, internf("/proc/%" PRIu64 "/cwd", follower->pid));
}

static bool is_current(const struct follower *follower, const struct mcx_run *run)
{
    return run->id && (run->written_at_ns > follower->began_ns || life_goes_on(life_of_run(run)));
}

// The best process to follow is the oldest that has written lately.
static bool is_better(const struct mcx_run *run, const struct mcx_run *best)
{
    uint64_t active = (uint64_t)ACTIVE_SECONDS * NS_PER_SECOND;
    if (run->written_at_ns > best->written_at_ns + active)
        return true;
    return run->written_at_ns + active >= best->written_at_ns &&
           (run->started_at_ns != best->started_at_ns ? run->started_at_ns < best->started_at_ns
                                                      : run->pid < best->pid);
}

// Sets `chosen` to one of `runs`, which are those of the files.
static void choose_run(struct follower *follower, const struct mcx_run *runs,
                       struct mcx_run *chosen)
{
    SCOPED_TABLE(bool) families = {0};
    for (size_t i = 0; i < follower->files.count; i++) {
        if (!follower->files.rows[i].is_wanted || !is_current(follower, &runs[i]))
            continue;
        TABLE_ENSURE(families, KEY(runs[i].family), true);
        if (!chosen->id || is_better(&runs[i], chosen))
            *chosen = runs[i];
    }
    follower->others = chosen->id ? families.count - 1 : 0;
}

// Returns 0 if the process's CPU clock cannot be read from here.
static uint64_t cpu_of(const struct followed *process)
{
    clockid_t clock;
    pid_t pid = (pid_t)mcx_process_pid(process->latest.run.process);
    return process->life == LIFE_RUNNING && clock_getcpuclockid(pid, &clock) == 0 ? clock_ns(clock)
                                                                                  : 0;
}

// Files are read oldest first, so a copy from --save never displaces the process's own file.
static void read_news(struct follower *follower, const struct companion_file *file)
{
    struct key key = KEY(file->run.id >> MCX_RUN_WRITE_BITS);
    size_t row = table_find(&follower->processes.any, key);
    struct mcx_profile profile;
    struct mcx_error ignored;
    if ((row == NO_ROW
             ? !is_current(follower, &file->run)
             : !mcx_written_after(&file->run, &follower->processes.rows[row].latest.run)) ||
        !read_companion(&profile, file->path, false, &ignored))
        return;
    if (!mcx_is_write_of(&profile.run, file->run.id)) {
        mcx_profile_free(&profile);
        return;
    }
    row = TABLE_ENSURE(follower->processes, key, .name = NULL);
    struct followed *process = &follower->processes.rows[row];
    if (process->has_base && !process->has_news)
        process->base = process->latest;
    else
        mcx_profile_free(&process->latest);
    process->latest = profile;
    process->name = profile_name(file->path);
    process->has_news = true;
    process->news_ns = clock_ns(CLOCK_MONOTONIC);
    // If the process has died since this write, the next poll finds that out.
    process->life = life_of(&profile);
    if (process->life == LIFE_CUT_SHORT || process->life == LIFE_DUMPED)
        process->life = LIFE_RUNNING;
    process->saved_cpu_ns = cpu_of(process);
}

// A named file or process is followed alone, and otherwise all of its run.
static void read_members(struct follower *follower)
{
    size_t count = follower->files.count;
    SCOPED struct mcx_run *runs = xcalloc(count + 1, sizeof *runs);
    SCOPED struct mcx_run **joined = xcalloc(count + 1, sizeof(struct mcx_run *));
    struct mcx_run *chosen = &runs[count];
    for (size_t i = 0; i < count; i++)
        *(joined[i] = &runs[i]) = follower->files.rows[i].run;
    joined[count] = chosen;
    if (follower->processes.count)
        *chosen = follower->processes.rows[0].latest.run;
    mcx_runs_join(joined, count + 1);
    if (!follower->processes.count)
        choose_run(follower, runs, chosen);

    bool alone = follower->gmon || follower->pid || !chosen->family;
    SCOPED_TABLE(struct companion_file *) members = {0};
    for (size_t i = 0; i < count && chosen->id; i++)
        if (!follower->files.rows[i].is_read &&
            (alone ? mcx_is_write_of(&runs[i], chosen->id) : runs[i].family == chosen->family))
            TABLE_APPEND(members, &follower->files.rows[i]);
    TABLE_SORT(members, row, (*row)->changed_ns);
    EACH (member, members) {
        read_news(follower, *member);
        (*member)->is_read = true;
    }
}

static void watch_cpu(struct followed *process)
{
    uint64_t now = clock_ns(CLOCK_MONOTONIC);
    uint64_t elapsed = now - process->cpu_read_ns;
    if (elapsed < NS_PER_SECOND / 2)
        return;
    uint64_t cpu = cpu_of(process);
    if (cpu)
        process->idle =
            process->cpu_read_ns && cpu - process->cpu_ns < elapsed / 100 * IDLE_PERCENT;
    else
        process->idle = now - process->news_ns > (uint64_t)ACTIVE_SECONDS * NS_PER_SECOND;
    process->cpu_ns = cpu;
    process->cpu_read_ns = now;
}

bool follower_poll(struct follower *follower)
{
    struct search search = {.follower = follower};
    struct mcx_error ignored;
    uint64_t now = clock_ns(CLOCK_MONOTONIC);
    // These are asked first, so that a process that has gone has also made its last write.
    bool gone = is_gone(follower->pid);
    EACH (it, follower->processes)
        if (life_goes_on(it->life))
            it->life = life_of(&it->latest);
    if (follower->program && !follower->processes.count)
        binary_open(&search.program, follower->program, &ignored);
    search_everywhere(&search);
    binary_close(&search.program);
    if (search.changed)
        read_members(follower);
    if (gone && !follower->processes.count)
        die("process %" PRIu64 " has ended, and no profile of it was found", follower->pid);

    bool news = false;
    EACH (process, follower->processes) {
        news |= process->news_ns >= now;
        if (life_goes_on(process->life))
            watch_cpu(process);
    }
    return news;
}

bool follower_goes_on(const struct follower *follower)
{
    EACH (process, follower->processes)
        if (life_goes_on(process->life))
            return true;
    return follower->processes.count == 0;
}

// An idle process writes nothing, so this extends the waits that its threads were blocked in.
static void bring_up_to(struct mcx_profile *profile, uint64_t now_ns)
{
    uint64_t ns = now_ns - profile->run.written_at_ns;
    profile->run.written_at_ns = now_ns;
    profile->run.elapsed_ns += ns;
    if (profile->run.flags & MCX_RUN_ON_CALL)
        return;
    profile->run.wall_ns += ns;
    for (size_t i = 0; profile->run.flags & MCX_RUN_WAITS && i < profile->thread_count; i++) {
        struct mcx_thread_row *thread = &profile->threads[i];
        uint64_t path = thread->blocked_path - 1;
        if (!thread->blocked_ns)
            continue;
        *(path == MCX_NONE ? &thread->outside_wait : &profile->paths[path].wait) += ns;
        struct mcx_wait_row *wait = profile->waits;
        while (wait < profile->waits + profile->wait_count &&
               (wait->path != path || strcmp(profile->strings + wait->call,
                                             profile->strings + thread->blocked_call) != 0))
            wait++;
        if (wait < profile->waits + profile->wait_count)
            wait->wait_ns += ns;
    }
}

void followed_begin_period(struct followed *process, uint64_t now_ns)
{
    bool at_rest = process->idle || process->latest.run.flags & MCX_RUN_ON_CALL;
    mcx_profile_free(&process->base);
    process->has_base = true;
    process->has_news = false;
    if (at_rest && life_goes_on(process->life) && now_ns > process->latest.run.written_at_ns)
        bring_up_to(&process->latest, now_ns);
}
