// The runtime fits its total to the CPU time, so the two always agree. What can go wrong is how
// far it had to move the total.
#include "tools/check/checks.h"
#include "tools/common/accuracy.h"

bool total_was_fitted(const struct subject *subject)
{
    const struct mcx_run *run = subject->companion ? &subject->companion->run : NULL;
    return run && records_corrections(run) &&
           (is_significant(run->stretched_ns, run->total) ||
            is_significant(run->padded_ns, run->total));
}

static void add_figures(struct findings *findings, const struct mcx_run *run)
{
    figure(findings, "stretched_seconds", seconds(run->stretched_ns));
    figure(findings, "padded_seconds", seconds(run->padded_ns));
    figure(findings, "startup_seconds", seconds(run->startup_ns));
}

void check_corrections(struct findings *findings, struct subject *subject)
{
    if (!subject->companion || subject->companion->run.metric != MCX_METRIC_CPU)
        return;
    const struct mcx_run *run = &subject->companion->run;
    if (!records_corrections(run) && run->flags & MCX_RUN_WINDOW)
        return;
    if (!records_corrections(run)) {
        found(findings, SEVERITY_NOTE, "unknown",
              "not checked: the profile does not say how its total was fitted to the CPU time");
        fix(findings, "Run the program again, with this release's runtime.");
        return;
    }
    if (!total_was_fitted(subject)) {
        found_ok(findings, "to fit the CPU time, %.3f s was moved and %.3f s added",
                 seconds(run->stretched_ns), seconds(run->padded_ns));
        add_figures(findings, run);
    }
    if (is_significant(run->stretched_ns, run->total)) {
        found(findings, SEVERITY_WARNING, "stretched",
              "measured times were moved by %.3f s (%.0f%% of the total) to fit the CPU time",
              seconds(run->stretched_ns), 100 * share(run->stretched_ns, run->total));
        cause(findings,
              "Threads lost the CPU in spells too short to notice, as on a busy or virtual "
              "machine, or the counter is unsteady. The difference was spread over each "
              "thread's functions, in proportion to their times.");
        fix(findings,
            "Run on an idle machine, and test the counter with mcountx-check --self-test.");
        add_figures(findings, run);
    }
    if (is_significant(run->padded_ns, run->total)) {
        found(findings, SEVERITY_WARNING, "padded",
              "%.3f s of CPU time (%.0f%% of the total) is in no thread's records",
              seconds(run->padded_ns), 100 * share(run->padded_ns, run->total));
        cause(findings, "Most likely it went to threads that never met a hook, such as a library's "
                        "workers. It was added to " MCX_OUTSIDE_SYMBOL ".");
        fix(findings, "If their work matters, compile the code that they run with hooks too.");
        add_figures(findings, run);
    }
    if (is_significant(run->startup_ns, run->total)) {
        found(findings, SEVERITY_NOTE, "slow-start",
              "%.3f s (%.0f%% of the total) was spent before the runtime started",
              seconds(run->startup_ns), 100 * share(run->startup_ns, run->total));
        cause(findings,
              "It went to the loader, or to whatever the process ran before an exec. It is "
              "part of " MCX_OUTSIDE_SYMBOL ".");
        add_figures(findings, run);
    }
}
