#include "tools/report/watch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "gmon/companion_reader.h"
#include "gmon/subtract.h"
#include "tools/common/alloc.h"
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
    bool latest_shown;       // so it begins the next period
    struct mcx_profile base; // where this period began
    struct analysis shown;
    const char *span; // of what is shown; NULL until there is something
    const char *status;
};

// Returns whether there is a new period to show.
static bool take_period(struct watcher *it)
{
    struct mcx_profile *latest = &it->follower.latest;
    struct mcx_profile window = {0};
    struct mcx_error ignored;
    bool subtracted =
        it->base.modules && mcx_profile_subtract(&window, latest, &it->base, &ignored);
    it->latest_shown = !subtracted || window.run.wall_ns >= LEAST_PERIOD_NS;
    if (it->latest_shown) {
        struct load_request request = it->options->input;
        struct mcx_profile profile = subtracted ? window : *latest;
        // The heading and the status say all of this.
        profile.run.flags &= ~(uint64_t)(MCX_RUN_WINDOW | MCX_RUN_CHECKPOINT | MCX_RUN_DUMPED |
                                         MCX_RUN_EXEC | (latest->run.resets ? MCX_RUN_PARTIAL : 0));
        request.profiles = &profile;
        request.profile_count = 1;
        analysis_free(&it->shown);
        analyse(&it->shown, &request, it->options);
        it->span = subtracted           ? "in the last"
                   : latest->run.resets ? "since the reset, in"
                                        : "so far, in";
    }
    mcx_profile_free(&window);
    return it->latest_shown;
}

// "" while the writes keep coming.
static const char *find_status(const struct watcher *it)
{
    const struct follower *follower = &it->follower;
    if (!follower->name)
        return intern_and_free(xformat("Waiting for a checkpoint of %s%s%s.",
                                       follower_subject(follower), follower->gmon ? " in " : "",
                                       follower->gmon ? follower->gmon : ""));
    if (follower->life == LIFE_DUMPED)
        return "The process has gone, with no last profile.";
    if (follower->life != LIFE_RUNNING)
        return intern_and_free(life_sentence(&follower->latest.run, follower->life));
    if (clock_ns(CLOCK_MONOTONIC) - follower->latest_ns < (uint64_t)QUIET_SECONDS * NS_PER_SECOND)
        return "";
    return follower->idle ? "The process is idle: these figures are from when it last worked."
                          : "Waiting for the next checkpoint.";
}

static struct top top_of(const struct watcher *it)
{
    return (struct top){.report = &it->shown.report,
                        .pid = it->follower.latest.run.pid,
                        .others = it->follower.others,
                        .span = it->span,
                        .limit = it->options->limit};
}

static void draw(const struct watcher *it)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    struct top top = top_of(it);
    top.status = it->status;
    top.colour = terminal_has_colour(stdout);
    top.limit = top.limit && top.limit < screen_rows() ? top.limit : screen_rows();
    if (out && it->span)
        write_top(out, &top);
    else if (out)
        terminal_put(out, it->status);
    if (!out || fclose(out) != 0)
        die("out of memory");
    screen_draw(text);
    free(text);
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
        struct mcx_profile previous;
        bool news = follower_poll(&it.follower, &previous);
        if (news && it.latest_shown) {
            mcx_profile_free(&it.base);
            it.base = previous;
        } else {
            mcx_profile_free(&previous);
        }
        show(&it, news && take_period(&it), event == SCREEN_SPOILT);
        event = it.follower.life == LIFE_RUNNING ? screen_wait(POLL_MS) : SCREEN_QUIT;
    }
    analysis_free(&it.shown);
    mcx_profile_free(&it.base);
    follower_free(&it.follower);
}
