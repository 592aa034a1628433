#include <math.h>
#include <string.h>

#include "tools/check/checks.h"

// Bounds on gprof's total, as a part of the CPU time.
static const double MEASURED_CEILING = 1.05;
static const double SAMPLED_CEILING = 1.10;
static const double WARNING_FLOOR = 0.90;
static const double ERROR_FLOOR = 0.70;

// These are in seconds. A CPU time from outside also covers writing the profile and exiting, and
// one that the user gives is rounded.
static const double INNER_SLACK = 0.002;
static const double OUTER_SLACK = 0.05;

struct truth {
    double cpu; // seconds
    double slack;
    const char *source; // NULL if the CPU time is not known
};

// Whether the profile is of the very process that was run, and of its whole life.
static bool covers_run(const struct subject *subject)
{
    if (!subject->companion)
        return true;
    const struct mcx_run *run = &subject->companion->run;
    return run->pid == (uint64_t)subject->run->pid &&
           !(run->flags & (MCX_RUN_PARTIAL | MCX_RUN_FORKED | MCX_RUN_DUMPED | MCX_RUN_CHECKPOINT |
                           MCX_RUN_EXEC));
}

// glibc's profile does not name its process, which may be a child, or one that a launcher forked.
static double measured_cpu(const struct subject *subject)
{
    double own = seconds(subject->run->cpu_ns);
    bool needs_children =
        !subject->companion && gprof_total(subject->gmon) > own * SAMPLED_CEILING + OUTER_SLACK;
    return needs_children ? own + seconds(subject->run->children_cpu_ns) : own;
}

static struct truth find_truth(const struct subject *subject)
{
    if (subject->stated_cpu > 0)
        return (struct truth){subject->stated_cpu, OUTER_SLACK, "stated"};
    if (subject->run && covers_run(subject))
        return (struct truth){measured_cpu(subject), OUTER_SLACK, "measured"};
    if (subject->companion)
        return (struct truth){seconds(subject->companion->run.cpu_ns), INNER_SLACK, "recorded"};
    return (struct truth){0};
}

// The kernel tick rate at which the samples add up to the CPU time, or 0 if there is none.
static unsigned fitting_rate(const struct subject *subject, double cpu)
{
    static const unsigned rates[] = {100, 250, 300, 1000, 1024};
    double seen = (double)subject->gmon->ticks / cpu;
    unsigned best = rates[0];
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++)
        if (fabs(seen - rates[i]) < fabs(seen - best))
            best = rates[i];
    bool fits = fabs(seen / best - 1) < 0.06 && best != subject->gmon->histograms[0].rate;
    return fits && !subject->ours && subject->gmon->parts == 1 ? best : 0;
}

static void explain_rate(struct findings *findings, unsigned stated, unsigned real)
{
    cause(findings,
          "A rate mismatch: the file says %u samples a second, but they came at about %u.", stated,
          real);
    fix(findings, "Divide gprof's times by %.3g, or link with -lmcountx, which measures time.",
        share(real, stated));
    figure(findings, "stated_rate", stated);
    figure(findings, "real_rate", real);
}

static void explain_excess(struct findings *findings, const struct subject *subject)
{
    if (subject->gmon->parts > 1) {
        cause(findings, "The file holds %zu runs.", subject->gmon->parts);
        fix(findings, "Give --cpu-time the sum of them all.");
    } else if (subject->stated_cpu > 0) {
        cause(findings, "The file is a sum of runs, or the stated time is from another run or "
                        "leaves out threads.");
        fix(findings, "Give --cpu-time user plus system time, or let --run measure it.");
    } else if (!subject->ours) {
        cause(findings, "glibc's timer charges a whole kernel tick to whatever is running, which "
                        "on a busy machine can be far from the truth.");
        fix(findings, "Link with -lmcountx, which measures time, or run on an idle machine.");
    } else {
        cause(findings, "The profiler's clock ran faster than the CPU's.");
        fix(findings,
            "Run mcountx-check --self-test, and use -lmcountx with MCOUNTX_TIMER=system.");
    }
}

static void explain_shortfall(struct findings *findings, const struct subject *subject, double cpu)
{
    const struct mcx_profile *profile = subject->companion;
    if (!subject->ours) {
        bool may_wrap = cpu * subject->gmon->histograms[0].rate > UINT16_MAX;
        cause(findings,
              "glibc samples only the executable, so time in shared libraries is lost, "
              "its own hooks' included.%s",
              may_wrap ? " In a run this long its 16-bit counters can also wrap." : "");
        fix(findings, "Link with -lmcountx, which gives that time to the calling function.");
    } else if (profile &&
               gprof_total(subject->gmon) < WARNING_FLOOR * seconds(profile->run.total)) {
        cause(findings, "The run measured %.3f s, so records are missing from the file.",
              seconds(profile->run.total));
        fix(findings, "Copy it afresh, or read the profile with mcountx-report.");
    } else {
        cause(findings, "The rest was spent outside the profile: while it was paused, in another "
                        "process, or after it was written.");
        fix(findings, "Compare with the time of the profiled part alone; without --run and "
                      "--cpu-time, the recorded time is used.");
    }
}

// Returns the overhead and outside time that gmon.out has no rows for, as under LD_PRELOAD.
static double unshown(const struct subject *subject)
{
    const struct mcx_profile *profile = subject->companion;
    if (!profile || subject->linkage.overhead || subject->linkage.mcountx)
        return 0;
    double missing = seconds(profile->run.total) - gprof_total(subject->gmon);
    return fmin(fmax(missing, 0), seconds(profile->run.overhead + profile->run.outside));
}

static const char *remark(const struct subject *subject)
{
    if (subject->library)
        return ", as this library's part";
    return unshown(subject) > INNER_SLACK ? "; without -lmcountx it has no row for the hooks' cost"
                                          : "";
}

static void compare(struct findings *findings, const struct subject *subject, struct truth truth)
{
    double total = gprof_total(subject->gmon);
    double cpu = truth.cpu;
    unsigned rate = subject->gmon->histograms[0].rate;
    double slack = truth.slack + 3.0 / rate;
    double most = total + unshown(subject) + slack;
    bool above = total - slack > cpu * (subject->ours ? MEASURED_CEILING : SAMPLED_CEILING);
    bool below = most < cpu * WARNING_FLOOR && !subject->library;
    bool fitted = !above && !below && !subject->library && total_was_fitted(subject);
    unsigned real_rate = above || below ? fitting_rate(subject, cpu) : 0;

    enum severity severity = SEVERITY_OK;
    const char *reason = NULL;
    if (above || below) {
        severity = above || most < cpu * ERROR_FLOOR ? SEVERITY_ERROR : SEVERITY_WARNING;
        reason = real_rate ? "rate-mismatch" : above ? "above-cpu-time" : "below-cpu-time";
    } else if (fitted) {
        severity = SEVERITY_NOTE;
        reason = "fitted";
    }
    found(findings, severity, reason, "gprof shows %.3f s for %.3f s of %s CPU time (%.0f%%)%s",
          total, cpu, truth.source, cpu > 0 ? 100 * total / cpu : 100,
          fitted ? ", but only after a large correction" : remark(subject));
    figure(findings, "total_seconds", total);
    figure(findings, "cpu_seconds", cpu);
    if (real_rate)
        explain_rate(findings, rate, real_rate);
    else if (above)
        explain_excess(findings, subject);
    else if (below)
        explain_shortfall(findings, subject, cpu);
}

void check_total(struct findings *findings, struct subject *subject)
{
    if (subject->gmon->histogram_count == 0)
        return;
    const char *unit = subject->gmon->histograms[0].unit;
    bool wall = subject->companion && subject->companion->run.metric == MCX_METRIC_WALL;
    struct truth truth = find_truth(subject);
    if (wall || strcmp(unit, "seconds") != 0) {
        found(findings, SEVERITY_NOTE, "not-cpu-time",
              "not checked: the profile is in %s, not CPU time", wall ? "wall time" : unit);
    } else if (!truth.source) {
        found(findings, SEVERITY_NOTE, "unknown", "not checked: the CPU time is not known");
        fix(findings, "Give it with --cpu-time, or let --run measure it.");
    } else {
        compare(findings, subject, truth);
    }
}
