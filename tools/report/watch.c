#include <stdlib.h>
#include <unistd.h>

#include "gmon/companion_reader.h"
#include "gmon/subtract.h"
#include "tools/common/clock.h"
#include "tools/common/terminal.h"
#include "tools/report/analysis.h"
#include "tools/report/load/follow.h"
#include "tools/report/screen.h"
#include "tools/report/text/text.h"

// A shorter period is added to the next, as its figures would be noise.
enum { POLL_MS = 100, LEAST_PERIOD_NS = 400000000, QUIET_SECONDS = 3, PIPE_ROWS = 20 };

struct watcher {
    const struct options *options;
    struct follower follower;
    bool on_screen;
    uint64_t period_began_ns; // the last write that was shown, since the epoch; or 0
    uint64_t shown_ns;        // when that was, on the monotonic clock
    struct analysis shown;
    size_t shown_processes;
    uint64_t shown_pid; // of the first of them
    const char *span;   // of what is shown
    const char *status;
    double cpu_ns,
        cores; // the new period's CPU time, and the sum of its processes' rates of using it
};

// A period ends once each busy process has written. Returns its last write, or 0 if it goes on.
static uint64_t end_of_period(const struct watcher *it)
{
    bool overdue =
        clock_ns(CLOCK_MONOTONIC) - it->shown_ns > (uint64_t)2 * QUIET_SECONDS * NS_PER_SECOND;
    uint64_t end = 0;
    EACH (process, it->follower.processes) {
        if (!process->has_news && life_goes_on(process->life) && !process->idle && !overdue)
            return 0;
        if (process->has_news && process->latest.run.written_at_ns > end)
            end = process->latest.run.written_at_ns;
    }
    return end >= it->period_began_ns + LEAST_PERIOD_NS ? end : 0;
}

// Returns whether the process has a part in the period. The part owns its memory if it is a window.
static bool take_part(struct watcher *it, const struct followed *process, uint64_t end_ns,
                      struct mcx_profile *part)
{
    const struct mcx_run *run = &process->latest.run;
    struct mcx_error ignored;
    // An old process that is found only now counts from its next period.
    if (!process->has_news || !is_requested(&it->options->input, &process->latest) ||
        (!process->has_base && it->period_began_ns && run->started_at_ns < it->follower.began_ns))
        return false;
    if (!process->has_base ||
        !mcx_profile_subtract(part, &process->latest, &process->base, &ignored))
        *part = process->latest;
    if (process->has_base && !(part->run.flags & MCX_RUN_WINDOW) && run->resets)
        it->span = "since the reset, in";
    // A process that started or ended in the period was idle for the rest of it.
    uint64_t least_ns =
        process->has_base && life_goes_on(process->life) ? 1 : end_ns - it->period_began_ns;
    it->cpu_ns += (double)part->run.cpu_ns;
    it->cores += (double)part->run.cpu_ns / (double)max_of(part->run.wall_ns, least_ns);
    return true;
}

static void analyse_parts(struct watcher *it, const struct mcx_profile *parts, size_t count,
                          uint64_t end_ns)
{
    struct load_request request = it->options->input;
    SCOPED struct mcx_profile *copies = xcalloc(count, sizeof *copies);
    for (size_t i = 0; i < count; i++) {
        struct mcx_run *run = &copies[i].run;
        copies[i] = parts[i];
        // The heading and the status say all of this.
        run->flags &= ~(uint64_t)(MCX_RUN_WINDOW | MCX_RUN_CHECKPOINT | MCX_RUN_DUMPED |
                                  MCX_RUN_EXEC | (run->resets ? MCX_RUN_PARTIAL : 0));
        // Processes write at different moments, so the length is the one at which their rates add
        // up.
        if (it->follower.processes.count > 1 && it->period_began_ns) {
            run->wall_ns =
                it->cores > 0 ? (uint64_t)(it->cpu_ns / it->cores) : end_ns - it->period_began_ns;
            run->started_at_ns = end_ns - run->wall_ns;
            run->written_at_ns = end_ns;
        }
    }
    request.profiles = copies;
    request.profile_count = it->shown_processes = count;
    request.one_run = true;
    it->shown_pid = parts->run.pid;
    analysis_free(&it->shown);
    analyse(&it->shown, &request, it->options);
}

// Returns whether there is a new period to show.
static bool take_period(struct watcher *it)
{
    struct followed *processes = it->follower.processes.rows;
    uint64_t end_ns = end_of_period(it);
    if (!end_ns)
        return false;
    SCOPED struct mcx_profile *parts = xcalloc(it->follower.processes.count, sizeof *parts);
    size_t count = 0;
    it->cpu_ns = it->cores = 0;
    it->span = it->period_began_ns ? "in the last" : "so far, in";
    for (size_t i = 0; i < it->follower.processes.count; i++)
        count += take_part(it, &processes[i], end_ns, &parts[count]);
    if (count)
        analyse_parts(it, parts, count, end_ns);
    for (size_t i = 0; i < count; i++)
        if (parts[i].run.flags & MCX_RUN_WINDOW)
            mcx_profile_free(&parts[i]);
    for (size_t i = 0; i < it->follower.processes.count; i++)
        followed_begin_period(&processes[i], end_ns);
    it->period_began_ns = end_ns;
    it->shown_ns = clock_ns(CLOCK_MONOTONIC);
    return count > 0;
}

// The status is empty while the writes keep coming.
static const char *find_status(const struct watcher *it)
{
    const struct follower *follower = &it->follower;
    const struct followed *last = follower->processes.rows;
    bool idle = true;
    if (follower->processes.count == 0)
        return internf("Waiting for a checkpoint of %s%s%s.", follower_subject(follower),
                       follower->gmon ? " in " : "", follower->gmon ? follower->gmon : "");
    EACH (process, follower->processes) {
        last = process->news_ns > last->news_ns ? process : last;
        idle &= process->idle || !life_goes_on(process->life);
    }
    if (!follower_goes_on(follower))
        return last->life == LIFE_DUMPED
                   ? "The process has gone, with no last profile."
                   : as_sentence(life_describe(&last->latest.run, last->life));
    if (!it->shown_processes && it->options->input.processes.count)
        return "Waiting for a process that matches --process.";
    if (last->latest.run.flags & MCX_RUN_ON_CALL)
        return "The run is paused: --window has it record for a while.";
    if (clock_ns(CLOCK_MONOTONIC) - last->news_ns < (uint64_t)QUIET_SECONDS * NS_PER_SECOND)
        return "";
    return idle ? "The run is idle: these figures are from when it last worked."
                : "Waiting for the next checkpoint.";
}

static struct top top_of(const struct watcher *it)
{
    return (struct top){.report = &it->shown.report,
                        .pid = it->shown_pid,
                        .processes = it->shown_processes,
                        .others = it->follower.others,
                        .span = it->span,
                        .limit = it->options->limit};
}

static void draw(const struct watcher *it)
{
    struct buffer picture;
    buffer_open(&picture);
    struct top top = top_of(it);
    top.status = it->status;
    top.colour = terminal_has_colour(stdout);
    top.limit = top.limit && top.limit < screen_rows() ? top.limit : screen_rows();
    if (it->shown_processes)
        write_top(picture.stream, &top);
    else
        terminal_put(picture.stream, it->status);
    buffer_close(&picture);
    screen_draw(picture.bytes);
    free(picture.bytes);
}

static void show(struct watcher *it, bool new_period, bool spoilt)
{
    const char *status = intern(find_status(it));
    bool new_status = status != it->status;
    it->status = status;
    if (it->on_screen && (new_period || new_status || spoilt))
        draw(it);
    if (!it->on_screen && new_period) {
        struct top top = top_of(it);
        top.limit = top.limit ? top.limit : PIPE_ROWS;
        write_top(stdout, &top);
        putchar('\n');
    }
    if (!it->on_screen && new_status && *status) {
        terminal_put(stdout, status);
        putchar('\n');
    }
    finish_output(stdout, "standard output");
}

void watch(const struct options *options)
{
    struct watcher it = {.options = options};
    follower_start(&it.follower, &options->input, options->pid);
    it.on_screen = screen_start();
    for (enum screen_event event = SCREEN_QUIET; event != SCREEN_QUIT;) {
        follower_poll(&it.follower);
        show(&it, take_period(&it), event == SCREEN_SPOILT);
        event = follower_goes_on(&it.follower) ? screen_wait(POLL_MS) : SCREEN_QUIT;
    }
}
