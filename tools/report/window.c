#include "tools/report/save.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gmon/companion_reader.h"
#include "gmon/subtract.h"
#include "tools/common/clock.h"
#include "tools/common/family.h"
#include "tools/common/input.h"
#include "tools/common/terminal.h"
#include "tools/report/load/follow.h"

// A process that has gone idle writes within REST_SECONDS, if at all.
enum { POLL_NS = 50000000, SEARCH_SECONDS = 5, REST_SECONDS = 5, WRITE_SECONDS = 60 };

struct window {
    struct follower follower;
    double seconds;
    uint64_t end_ns;              // since the epoch; 0 until it has opened
    TABLE(const char *) requests; // the files that ask paused processes to record
};

static uint64_t ns_of(double seconds)
{
    return (uint64_t)(seconds * 1e9);
}

// Only its own user's request is obeyed, or root's: see doc/file-format.md.
static void ask_to_record(struct window *window, const struct followed *process)
{
    const char *path = internf("%.*s" MCX_WINDOW_PREFIX "%" PRIu64,
                               (int)(file_base_name(process->name) - process->name), process->name,
                               process->latest.run.family);
    if (table_find(&window->requests.any, KEY((uintptr_t)path)) != NO_ROW)
        return;
    struct stat status;
    if (stat(process->name, &status) == 0 && geteuid() != 0 && geteuid() != status.st_uid)
        die("process %" PRIu64 " is paused, and only its own user can have it record",
            process->latest.run.pid);
    struct timespec end = {(time_t)(window->end_ns / NS_PER_SECOND),
                           (long)(window->end_ns % NS_PER_SECOND)};
    unlink(path);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0 || futimens(file, (struct timespec[]){end, end}) != 0 || close(file) != 0)
        die("cannot ask the paused run to record: %s: %s", path, strerror(errno));
    TABLE_ENSURE(window->requests, KEY((uintptr_t)path), path);
}

// A process that was there before the window counts from its first profile.
static void look(struct window *window)
{
    struct follower *follower = &window->follower;
    if (!follower_poll(follower))
        nanosleep(&(struct timespec){.tv_nsec = POLL_NS}, NULL);
    for (size_t i = 0; window->end_ns && i < follower->processes.count; i++) {
        struct followed *process = &follower->processes.rows[i];
        bool paused = process->latest.run.flags & MCX_RUN_ON_CALL;
        if (!process->has_base && process->latest.run.started_at_ns < follower->began_ns)
            followed_begin_period(process, 0);
        if (paused && life_goes_on(process->life) && clock_ns(CLOCK_REALTIME) < window->end_ns)
            ask_to_record(window, process);
    }
}

static void find(struct window *window, const struct options *options)
{
    struct follower *follower = &window->follower;
    uint64_t deadline = clock_ns(CLOCK_MONOTONIC) + ns_of(SEARCH_SECONDS);
    follower_start(follower, &options->input, options->pid);
    for (look(window); follower->processes.count == 0; look(window))
        if (clock_ns(CLOCK_MONOTONIC) >= deadline)
            die("found no checkpoint of %s that is running (start it first, or name its gmon.out)",
                follower_subject(follower));
    if (follower->others)
        complain("chose the run of process %" PRIu64 ", one of %zu (--pid names another)",
                 follower->processes.rows[0].latest.run.pid, follower->others + 1);
}

// Whether a process has work that is not in a profile first seen since `since_ns`.
static bool owes_write(const struct window *window, const struct followed *process,
                       uint64_t since_ns, bool patient)
{
    const bool paused = process->latest.run.flags & MCX_RUN_ON_CALL;
    if (!life_goes_on(process->life) || (paused && (!window->end_ns || process->has_news)))
        return false;
    if (process->news_ns >= since_ns && (!window->requests.count || paused))
        return false;
    return !process->idle ||
           (patient && process->cpu_ns > process->saved_cpu_ns + ns_of(window->seconds) / 100);
}

// A process that is idle, or that makes no checkpoints, may never write again.
static void await_writes(struct window *window, uint64_t since_ns)
{
    const struct follower *follower = &window->follower;
    uint64_t start = clock_ns(CLOCK_MONOTONIC);
    for (size_t i = 0; i < follower->processes.count; i++) {
        progress_show("waiting for a write of", follower->processes.rows[i].name, 0, 1);
        for (uint64_t waited; (waited = clock_ns(CLOCK_MONOTONIC) - start) < ns_of(WRITE_SECONDS) &&
                              owes_write(window, &follower->processes.rows[i], since_ns,
                                         waited < ns_of(REST_SECONDS));)
            look(window);
    }
}

// A process's window opens at its latest write, once all busy processes have written. It closes at
// its first write after the time is up. This returns whether the run lasted that long.
static bool wait_through(struct window *window)
{
    struct follower *follower = &window->follower;
    await_writes(window, clock_ns(CLOCK_MONOTONIC));
    uint64_t start = clock_ns(CLOCK_MONOTONIC);
    uint64_t now = clock_ns(CLOCK_REALTIME);
    window->end_ns = now + ns_of(window->seconds);
    EACH (process, follower->processes)
        followed_begin_period(process, now);
    // Writes come with some jitter, and one that is just early will do.
    uint64_t end = start + ns_of(window->seconds * 0.98);
    do {
        progress_show("seconds of", follower->processes.rows[0].name,
                      (size_t)((clock_ns(CLOCK_MONOTONIC) - start) / NS_PER_SECOND),
                      (size_t)window->seconds);
        look(window);
    } while (follower_goes_on(follower) && clock_ns(CLOCK_MONOTONIC) < end);
    bool lasted = clock_ns(CLOCK_MONOTONIC) >= end;
    await_writes(window, end);
    progress_clear();
    EACH (request, window->requests)
        unlink(*request);
    return lasted;
}

// This frees `later`.
static void add_difference(struct taken *taken, struct mcx_profile *later, const char *later_name,
                           const struct mcx_profile *earlier, const char *earlier_name)
{
    struct mcx_error error;
    struct mcx_profile difference;
    if (!mcx_profile_subtract(&difference, later, earlier, &error))
        die("cannot subtract %s from %s: %s", earlier_name, later_name, error.message);
    mcx_profile_free(later);
    taken_add(taken, &difference, later_name);
}

static void take_window(struct taken *taken, struct window *window)
{
    struct follower *follower = &window->follower;
    bool lasted = wait_through(window);
    bool idle = true;
    EACH (process, follower->processes) {
        idle &= process->idle || !life_goes_on(process->life);
        if (process->has_news && process->has_base)
            add_difference(taken, &process->latest, process->name, &process->base,
                           "the window's start");
        else if (process->has_news)
            taken_add(taken, &process->latest, process->name);
    }
    const char *subject = follower->pid ? follower_subject(follower) : "the run";
    if (taken->profiles.count == 0)
        die("%s %s", subject,
            !follower_goes_on(follower) ? "ended before the window had anything in it"
            : idle                      ? "was idle, and wrote no profile in the window"
                                        : "wrote no profile in the window (see MCOUNTX_INTERVAL)");
    if (!lasted)
        complain("%s ended early, so the window is shorter", subject);
}

static void take_running(struct taken *taken, const struct options *options)
{
    struct window window = {.seconds = options->window};
    find(&window, options);
    struct followed *first = window.follower.processes.rows;
    for (size_t i = 0; options->save && i < window.follower.processes.count; i++)
        save_check(options->save, first[i].name);
    if (options->window > 0)
        take_window(taken, &window);
    else
        taken_add(taken, &first->latest, first->name);
}

// `newest` says to prefer a later checkpoint of the same process.
static void read_whole(struct taken *taken, const char *file, bool newest)
{
    struct input input;
    struct mcx_error error;
    const char *name = without_companion_suffix(file);
    if (!input_open(&input, NULL, name, &error))
        die("%s", error.message);
    if (newest && input.newer_path) {
        name = intern(input.newer_path);
        input_close(&input);
        if (!input_open(&input, NULL, name, &error))
            die("%s", error.message);
    }
    if (input.companion_state != COMPANION_MATCHES)
        die("%s needs its companion for this: %s", name, input.companion_error.message);
    taken_add(taken, &input.companion, name);
    input_close(&input);
}

static void take_written(struct taken *taken, const struct options *options)
{
    struct family family = {0};
    // Saving over gmon.out must not put a checkpoint in place of a dump.
    bool newest = !(options->save && is_mending(options->save));
    EACH (gmon, options->input.gmons)
        read_whole(taken, *gmon, false);
    if (options->input.gmons.count == 0)
        family_latest(&family, options->input.program);
    for (size_t i = 0; i < family.count; i++)
        read_whole(taken, family.members[i].gmon, newest);
    if (taken->profiles.count == 0)
        read_whole(taken, "gmon.out", newest);
    family_free(&family);
}

// The named profile comes first, and then any that --save has put beside it.
static void read_earlier(struct taken *earlier, const char *name)
{
    read_whole(earlier, name, false);
    SCOPED char *pattern = xformat("%s.[0-9]*" MCX_COMPANION_SUFFIX, earlier->names.rows[0]);
    glob_t found = {0};
    glob(pattern, GLOB_NOESCAPE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        read_whole(earlier, found.gl_pathv[i], false);
    globfree(&found);
}

// A process that has no earlier profile counts whole, if it is too young to have had one.
static void subtract_earlier(struct taken *taken, const struct taken *earlier)
{
    struct taken later = *taken;
    SCOPED_TABLE(size_t) rows = {0};
    uint64_t since_ns = 0;
    *taken = (struct taken){0};
    for (size_t i = 0; i < earlier->profiles.count; i++)
        TABLE_ENSURE(rows, KEY(earlier->profiles.rows[i].run.id >> MCX_RUN_WRITE_BITS), i);
    SCOPED size_t *matches = xcalloc(later.profiles.count, sizeof *matches);
    for (size_t i = 0; i < later.profiles.count; i++) {
        size_t row =
            table_find(&rows.any, KEY(later.profiles.rows[i].run.id >> MCX_RUN_WRITE_BITS));
        matches[i] = row == NO_ROW ? NO_ROW : rows.rows[row];
        if (row != NO_ROW && earlier->profiles.rows[matches[i]].run.written_at_ns > since_ns)
            since_ns = earlier->profiles.rows[matches[i]].run.written_at_ns;
    }
    // The subtraction says what is wrong with a pair that does not match.
    if (!since_ns || later.profiles.count == 1)
        add_difference(taken, later.profiles.rows, later.names.rows[0],
                       &earlier->profiles.rows[since_ns ? matches[0] : 0], earlier->names.rows[0]);
    for (size_t i = 0; later.profiles.count > 1 && i < later.profiles.count; i++) {
        struct mcx_profile *profile = &later.profiles.rows[i];
        if (matches[i] != NO_ROW && profile->run.id != earlier->profiles.rows[matches[i]].run.id)
            add_difference(taken, profile, later.names.rows[i], &earlier->profiles.rows[matches[i]],
                           earlier->names.rows[matches[i]]);
        else if (matches[i] != NO_ROW || profile->run.written_at_ns <= since_ns)
            continue;
        else if (profile->run.started_at_ns + ns_of(REST_SECONDS) > since_ns)
            taken_add(taken, profile, later.names.rows[i]);
        else
            complain("%s is left out, as it has no earlier profile", later.names.rows[i]);
    }
    if (taken->profiles.count == 0)
        die("the run has written nothing since %s", earlier->names.rows[0]);
    taken_free(&later);
}

bool needs_taking(const struct options *options)
{
    return options->window > 0 || options->since || options->pid || options->save;
}

void take_profiles(struct taken *taken, const struct options *options)
{
    struct taken earlier = {0};
    if (options->save)
        save_check(options->save, options->since);
    if (options->since)
        read_earlier(&earlier, options->since);
    if (options->window > 0 || options->pid)
        take_running(taken, options);
    else
        take_written(taken, options);
    for (size_t i = 0; options->since && options->save && i < taken->names.count; i++)
        save_check(options->save, taken->names.rows[i]);
    if (options->since)
        subtract_earlier(taken, &earlier);
    if (options->save) {
        struct taken chosen = {0}; // it borrows the profiles
        for (size_t i = 0; i < taken->profiles.count; i++)
            if (is_requested(&options->input, &taken->profiles.rows[i])) {
                struct mcx_profile borrowed = taken->profiles.rows[i];
                taken_add(&chosen, &borrowed, taken->names.rows[i]);
            }
        if (chosen.profiles.count == 0)
            die("--process: no process matches '%s' (--processes lists them)",
                options->input.processes.rows[0]);
        save_profiles(&chosen, options->save, options->input.program);
        TABLES_FREE(&chosen, profiles, names);
    }
    taken_free(&earlier);
}
