#include <inttypes.h>
#include <math.h>

#include "tools/check/checks.h"
#include "tools/common/accuracy.h"

// Of the run. In the benchmark, the error passes its noise floor by 0.05 at about this overhead.
static const double MOST_OVERHEAD = 0.25;

// In the shortest runs, start-up alone would pass that limit.
static const double LEAST_SECONDS = 0.02;

// Typical of glibc's mcount, which is invisible in its own profile.
static const double GLIBC_CALL_SECONDS = 5e-9;

// The standard error of a function's share. Half the time, from 100 samples, has this much.
static const double MOST_SHARE_ERROR = 0.05;

static uint64_t ticks_at(const struct mcx_gmon *gmon, uint64_t address)
{
    uint64_t ticks = 0;
    for (size_t i = 0; i < gmon->histogram_count; i++)
        if (gmon->histograms[i].low / 2 == address / 2)
            ticks += gmon->histograms[i].ticks;
    return ticks;
}

bool is_large(const struct subject *subject, double part, double most)
{
    double whole =
        subject->companion ? seconds(subject->companion->run.cpu_ns) : gprof_total(subject->gmon);
    return part > most && part * whole > LEAST_SECONDS;
}

static const char *overhead_advice(const struct subject *subject)
{
    const struct mcx_profile *profile = subject->companion;
    if (!subject->ours)
        return "Link with -lmcountx, whose hooks cost less, and whose cost is kept apart.";
    for (size_t i = 0; profile && i < profile->function_count; i++)
        if (profile->functions[i].flags & MCX_FUNCTION_INSTRUMENT)
            return "Build with fewer hooks: CMake's mcountx::lean, or pkg-config's "
                   "mcountx-lean-gcc "
                   "or mcountx-lean-clang. mcountx-report --advice gives a "
                   "-finstrument-functions-exclude-file-list for the rest. Or use -pg.";
    if (profile && profile->run.flags & MCX_RUN_EXACT)
        return "Set MCOUNTX_MODE=auto, which only counts the functions that are too short to time.";
    return "Optimise the build so that the smallest functions are inlined, or compile their files "
           "without hooks.";
}

void check_overhead(struct findings *findings, struct subject *subject)
{
    const struct mcx_gmon *gmon = subject->gmon;
    double part;
    if (subject->companion) {
        part = share(subject->companion->run.overhead, subject->companion->run.total);
    } else if (subject->ours && subject->linkage.overhead && !subject->other_build) {
        part = share(ticks_at(gmon, subject->linkage.overhead), gmon->ticks);
    } else if (!subject->ours && gmon->ticks) {
        double hooks = (double)gmon->calls * GLIBC_CALL_SECONDS;
        part = hooks / (hooks + gprof_total(gmon));
    } else {
        return;
    }
    bool large = is_large(subject, part, MOST_OVERHEAD);
    found(findings, large ? SEVERITY_WARNING : SEVERITY_OK, large ? "large" : NULL,
          "the hooks took %s%.1f%% of the run%s", subject->ours ? "" : "an estimated ", 100 * part,
          large ? ", so times are rough" : "");
    figure(findings, "share", part);
    if (large) {
        cause(findings, "Most calls are shorter than their hooks, which disturb what they measure. "
                        "Counts are not affected.");
        fix(findings, "%s", overhead_advice(subject));
    }
}

void check_redirection(struct findings *findings, struct subject *subject)
{
    if (!subject->companion || !has_unredirected_functions(subject->companion))
        return;
    found(findings, SEVERITY_NOTE, "unredirected", "-pg functions have %stimes from samples alone",
          patched_functions(subject) ? "" : "exact counts, but ");
    cause(findings, "No return address was redirected, because of MCOUNTX_REDIRECT=0 or a "
                    "sanitizer, so no return was seen.");
    fix(findings, "To time calls, do without those, or use -finstrument-functions.");
}

static void judge_samples(struct findings *findings, uint64_t samples, double part,
                          const char *advice)
{
    double error = part * 0.5 / sqrt(samples ? (double)samples : 1);
    bool few = error > MOST_SHARE_ERROR;
    found(findings, few ? SEVERITY_WARNING : SEVERITY_OK, few ? "few" : NULL,
          "%" PRIu64 " samples divide %.0f%% of the total: a share may be off by %.1f points",
          samples, 100 * part, 100 * error);
    figure(findings, "samples", (double)samples);
    figure(findings, "sampled_share", part);
    figure(findings, "share_error", error);
    if (few) {
        cause(findings, "The run was too short for sampling.");
        fix(findings, "Give the program %.0f times the work, or %s.",
            ceil(pow(error / MOST_SHARE_ERROR, 2)), advice);
    }
}

void check_samples(struct findings *findings, struct subject *subject)
{
    if (!subject->ours && subject->gmon->ticks)
        judge_samples(findings, subject->gmon->ticks, 1, "link with -lmcountx to measure time");
    if (!subject->companion)
        return;
    const struct mcx_run *run = &subject->companion->run;
    if (run->metric > MCX_METRIC_WALL)
        judge_samples(findings, run->samples, 1, "choose a more frequent event");
    else if (has_unredirected_functions(subject->companion))
        judge_samples(findings, run->samples,
                      run->split_cost ? fmin(1, share(run->split_cost, run->total)) : 1,
                      "use -finstrument-functions to time calls");
    else if (run->split_cost)
        judge_samples(findings, run->samples, fmin(1, share(run->split_cost, run->total)),
                      "set MCOUNTX_MODE=exact to time every call");
    else
        found_ok(findings, "every time was measured, and none rests on samples");
}
