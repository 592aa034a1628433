// How much of the run the profile covers, and what its checkpoints cost.
#include <stdlib.h>

#include "tools/check/checks.h"
#include "tools/common/accuracy.h"
#include "tools/common/life.h"

static void check_successor(struct findings *findings, const struct mcx_run *run)
{
    const char *text = describe_successor(run);
    if (!text)
        return;
    found(findings, SEVERITY_WARNING, "not-latest", "%s", text);
    cause(findings, "That run has only just started, or was killed at once, or could not write.");
    fix(findings, "Check again once that run has written its profile.");
}

void check_ending(struct findings *findings, struct subject *subject)
{
    static const char *const reasons[LIVES] = {
        [LIFE_EXEC] = "exec",         [LIFE_RUNNING] = "running",
        [LIFE_ELSEWHERE] = "running", [LIFE_CUT_SHORT] = "cut-short",
        [LIFE_UNKNOWN] = "cut-short", [LIFE_WRITE_FAILED] = "write-failed",
        [LIFE_DUMPED] = "dumped",     [LIFE_WINDOW] = "window",
    };
    if (!subject->companion)
        return;
    const struct mcx_run *run = &subject->companion->run;
    check_successor(findings, run);
    enum life life = life_of(subject->companion);
    const char *text = life_describe(run, life);
    enum severity severity = reasons[life] ? SEVERITY_NOTE : SEVERITY_OK;
    found(findings, life_lacks_end(life) ? SEVERITY_WARNING : severity, reasons[life], "%s", text);
    if (life == LIFE_CUT_SHORT) {
        cause(findings,
              "The process was killed, or left without running its exit handlers, as a Go "
              "program does. The profile is whole up to that moment.");
        fix(findings, "Stop it with SIGTERM, or have it call mcountx_dump() before it leaves.");
    } else if (life == LIFE_UNKNOWN) {
        cause(findings, "Its process cannot be seen from here, and has not written lately.");
        fix(findings, "Check it where it runs, or once it has ended.");
    } else if (life == LIFE_WRITE_FAILED) {
        cause(findings, "The disk may have been full. The program said why on its standard error.");
        fix(findings, "Make room, or set MCOUNTX_OUTPUT to a writable path, and run it again.");
    }
    if (run->written_at_ns) {
        figure(findings, "started_at", seconds(run->started_at_ns));
        figure(findings, "written_at", seconds(run->written_at_ns));
    }
    if (subject->input->newer_path) {
        found(findings, SEVERITY_NOTE, "newer-checkpoint", "%s is a later profile of this run",
              subject->input->newer_path);
        cause(findings, "A checkpoint never replaces a profile that the program asked for.");
        fix(findings, "Name that file to see more of the run.");
    }
}

void check_checkpoints(struct findings *findings, struct subject *subject)
{
    // A first checkpoint cannot know its own cost.
    if (!subject->companion || subject->companion->run.checkpoint_ns == 0)
        return;
    const struct mcx_run *run = &subject->companion->run;
    // After a reset, the CPU time covers less than the checkpoints do.
    bool costly = !run->resets && is_significant(run->checkpoint_ns, run->cpu_ns);
    const char *text =
        describe_checkpoints(run->checkpoints, run->checkpoint_ns, run->longest_pause_ns);
    found(findings, costly ? SEVERITY_NOTE : SEVERITY_OK, costly ? "costly" : NULL, "%s", text);
    if (costly)
        fix(findings, "Raise MCOUNTX_INTERVAL, or set it to 0 for no checkpoints.");
    figure(findings, "checkpoints", (double)run->checkpoints);
    figure(findings, "checkpoint_seconds", seconds(run->checkpoint_ns));
    if (run->longest_pause_ns)
        figure(findings, "longest_pause_seconds", seconds(run->longest_pause_ns));
}
