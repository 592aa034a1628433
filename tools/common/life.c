#include "tools/common/life.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#include "gmon/presence.h"
#include "tools/common/clock.h"
#include "tools/common/table.h"

static bool read_text(const char *path, char *text, size_t capacity)
{
    FILE *in = fopen(path, "re");
    if (!in)
        return false;
    size_t size = fread(text, 1, capacity - 1, in);
    text[size] = '\0';
    fclose(in);
    return size > 0;
}

enum life life_of_run(const struct mcx_run *run)
{
    if (run->flags & MCX_RUN_WINDOW)
        return LIFE_WINDOW;
    if (run->flags & MCX_RUN_WRITE_FAILED)
        return LIFE_WRITE_FAILED;
    if (!(run->flags & (MCX_RUN_CHECKPOINT | MCX_RUN_DUMPED)))
        return run->flags & MCX_RUN_EXEC ? LIFE_EXEC : LIFE_ENDED;
    enum mcx_presence presence = mcx_presence_of(run, read_text, clock_ns(CLOCK_REALTIME));
    if (presence == MCX_PRESENT || presence == MCX_ELSEWHERE)
        return presence == MCX_PRESENT ? LIFE_RUNNING : LIFE_ELSEWHERE;
    if (!(run->flags & MCX_RUN_CHECKPOINT))
        return LIFE_DUMPED;
    return presence == MCX_GONE ? LIFE_CUT_SHORT : LIFE_UNKNOWN;
}

// As in " at 2026-01-31 12:00:00, 4.2 s into the run", with whatever is known.
static const char *describe_moment(const struct mcx_run *run)
{
    time_t time = (time_t)(run->written_at_ns / NS_PER_SECOND);
    struct tm parts;
    char date[64] = "";
    if (run->written_at_ns && localtime_r(&time, &parts))
        strftime(date, sizeof date, " at %F %T", &parts);
    if (run->flags & MCX_RUN_WINDOW || run->written_at_ns <= run->started_at_ns)
        return intern(date);
    return internf("%s, %.1f s into the run", date,
                   (double)(run->written_at_ns - run->started_at_ns) / 1e9);
}

#define LOWER_BOUNDS ": its end is missing, so counts and times are lower bounds"

const char *life_describe(const struct mcx_run *run, enum life life)
{
    const char *when = describe_moment(run);
    if (life == LIFE_RUNNING)
        return internf("process %" PRIu64 " is still running, and wrote this%s", run->pid, when);
    if (life == LIFE_ELSEWHERE)
        return internf("the run is in another container or on another machine, and was still "
                       "running as it wrote this%s",
                       when);
    if (life == LIFE_CUT_SHORT)
        return internf("the run was cut short after this checkpoint%s" LOWER_BOUNDS, when);
    if (life == LIFE_UNKNOWN)
        return internf("the run, in another container or on another machine, has ended or been "
                       "idle since this checkpoint%s" LOWER_BOUNDS,
                       when);
    if (life == LIFE_WRITE_FAILED)
        return internf(
            "the program could not write its last profile, and left this checkpoint%s" LOWER_BOUNDS,
            when);
    if (life == LIFE_WINDOW)
        return internf("this is a window of %.1f s of the run%s%s", (double)run->wall_ns / 1e9,
                       *when ? ", ending" : "", when);
    if (life == LIFE_DUMPED)
        return internf("the profile was written on request%s", when);
    return internf("the program ended%s%s", life == LIFE_EXEC ? " by exec" : "", when);
}

const char *as_sentence(const char *clause)
{
    return internf("%c%s.", toupper((unsigned char)*clause), clause + 1);
}

const char *describe_successor(const struct mcx_run *run)
{
    if (!(run->flags & MCX_RUN_FOLLOWED))
        return NULL;
    return internf("this is not the latest run: it was written%s, and a later one has "
                   "started here and written nothing",
                   describe_moment(run));
}

const char *describe_checkpoints(uint64_t count, uint64_t cpu_ns, uint64_t longest_pause_ns)
{
    const char *pause = longest_pause_ns ? internf("; the longest pause was %.2f ms",
                                                   (double)longest_pause_ns / 1e6)
                                         : "";
    return internf("%" PRIu64 " checkpoint%s took %.2f ms of CPU time%s", count,
                   count == 1 ? "" : "s", (double)cpu_ns / 1e6, pause);
}
