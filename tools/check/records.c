#include <inttypes.h>
#include <string.h>

#include "tools/check/checks.h"

void check_companion(struct findings *findings, struct subject *subject)
{
    const struct input *input = subject->input;
    const char *message = input->companion_error.message;
    switch (input->companion_state) {
    case COMPANION_MATCHES:
        found_ok(findings, "%s is from the same run", input->companion_path);
        break;
    case COMPANION_ABSENT:
        if (!subject->ours)
            break;
        found(findings, SEVERITY_NOTE, "absent", "%s, so less can be checked", message);
        cause(findings, "The profile was copied or renamed without it, or is a sum of runs.");
        fix(findings, "Keep the two files together.");
        break;
    case COMPANION_ONE_OF_SUM:
        found(findings, SEVERITY_NOTE, "one-of-sum", "%s, and is ignored", message);
        break;
    case COMPANION_OTHER_RUN:
        found(findings, SEVERITY_WARNING, "other-run", "%s, and is ignored", message);
        cause(findings,
              "One of the two files was replaced, by a copy or by a run without mcountx.");
        fix(findings, "Run the program again, or delete %s.", input->companion_path);
        break;
    case COMPANION_UNREADABLE:
        found(findings, SEVERITY_WARNING, "unreadable", "%s", message);
        cause(findings, "It was copied in part or changed, or comes from a later release.");
        fix(findings, "Copy it afresh, or run the program again.");
        break;
    }
}

void check_time(struct findings *findings, struct subject *subject)
{
    const struct mcx_gmon *gmon = subject->gmon;
    if (gmon->ticks) {
        found_ok(findings, "gprof shows a total of %.4f %s", gprof_total(gmon),
                 gmon->histograms[0].unit);
    } else if (gmon->histogram_count == 0) {
        found(findings, SEVERITY_ERROR, "no-histogram", "the profile has no record of time");
        cause(findings, "The file was cut short, or its writer could not allocate a histogram.");
        fix(findings, "Check that the disk has room, and run the program again.");
    } else if (subject->ours) {
        found(findings, subject->library ? SEVERITY_WARNING : SEVERITY_ERROR, "no-time",
              "the profile holds no time");
        cause(findings, "What was recorded is less than gprof's smallest step, %g %s.",
              share(1, gmon->histograms[0].rate), gmon->histograms[0].unit);
        fix(findings, "Give the program more work, or read the profile with mcountx-report.");
    } else {
        found(findings, SEVERITY_ERROR, "no-time", "the profile holds no time");
        cause(findings,
              "None of glibc's samples, one every %g ms, fell in the program's own code: "
              "the run was too short, or all in libraries.",
              share(1000, gmon->histograms[0].rate));
        fix(findings, "Link with -lmcountx, which measures short runs and time in libraries.");
    }
    figure(findings, "total", gprof_total(gmon));
}

void check_arcs(struct findings *findings, struct subject *subject)
{
    const struct mcx_gmon *gmon = subject->gmon;
    const struct mcx_profile *profile = subject->companion;
    if (gmon->calls) {
        found_ok(findings, "%" PRIu64 " call%s along %zu arc%s", gmon->calls, plural(gmon->calls),
                 gmon->arc_count, plural(gmon->arc_count));
    } else if (subject->ours && gmon->arc_count == 0) {
        found(findings, SEVERITY_ERROR, "cut-short", "the profile has no call graph");
        cause(findings, "The file was cut short: mcountx always writes an arc.");
        fix(findings, "Copy it afresh, or run the program again.");
    } else if (profile && (profile->function_count || profile->region_count)) {
        found(findings, SEVERITY_NOTE, "elsewhere", "no call to this file was recorded");
    } else {
        found(findings, SEVERITY_ERROR, "no-arcs", "the profile has no call graph");
        cause(findings, "No function with a hook was called%s.",
              subject->ours ? "" : " from the program's own code: all may be inlined into main");
        fix(findings, "Compile every file with -pg, or with -finstrument-functions to see inlined "
                      "functions, and link with -lmcountx.");
    }
    figure(findings, "calls", (double)gmon->calls);
    figure(findings, "arcs", (double)gmon->arc_count);
}

static double true_total(const struct mcx_gmon *gmon)
{
    double total = 0;
    for (size_t i = 0; i < gmon->histogram_count; i++)
        total += share(gmon->histograms[i].ticks, gmon->histograms[i].rate);
    return total;
}

void check_rates(struct findings *findings, struct subject *subject)
{
    const struct mcx_gmon *gmon = subject->gmon;
    const struct mcx_gmon_histogram *first = gmon->histograms;
    const struct mcx_gmon_histogram *end = first + gmon->histogram_count;
    const struct mcx_gmon_histogram *odd = first;
    while (odd < end && odd->rate == first->rate && strcmp(odd->unit, first->unit) == 0)
        odd++;
    if (odd == end) {
        if (gmon->histogram_count)
            found_ok(findings, "all records have one rate, %" PRIu32, first->rate);
        return;
    }
    if (strcmp(odd->unit, first->unit) != 0)
        found(findings, SEVERITY_ERROR, "mixed-units", "records in %s are mixed with records in %s",
              first->unit, odd->unit);
    else
        found(findings, SEVERITY_ERROR, "mixed-rates",
              "rates of %" PRIu32 " and %" PRIu32 " are mixed: %.3f %s would show as %.3f",
              first->rate, odd->rate, true_total(gmon), first->unit, gprof_total(gmon));
    cause(findings, "Unlike profiles were joined, and gprof uses the first rate for them all.");
    fix(findings, "Join only profiles from one runtime that measure the same thing.");
    figure(findings, "rate", first->rate);
    figure(findings, "other_rate", odd->rate);
}

static const struct remedy {
    const char *reason;
    enum severity severity;
    const char *cause;
    const char *fix;
} remedies[MCX_LOSS_KINDS + 1] = {
    [MCX_LOSS_CALLS] = {"calls", SEVERITY_ERROR, "The runtime ran out of memory: counts are low.",
                        "Raise the limit on memory (ulimit -v), or profile fewer files."},
    [MCX_LOSS_MEMORY] = {"memory", SEVERITY_ERROR,
                         "The runtime ran out of memory: parts of the profile are missing.",
                         "Raise the limit on memory (ulimit -v), or profile fewer files."},
    [MCX_LOSS_STUBS] =
        {"stubs", SEVERITY_WARNING,
         "The program has very many call sites. Callers got the time of these calls.",
         "Use -finstrument-functions, which needs no stubs, or profile fewer files."},
    [MCX_LOSS_REDIRECTION] = {"shadow-stack", SEVERITY_WARNING,
                              "The CPU guards return addresses, so -pg cannot see returns.",
                              "Use -finstrument-functions, or turn the shadow stack off."},
    [MCX_LOSS_CONTEXTS] = {"contexts", SEVERITY_WARNING,
                           "The program has very many call paths: inclusive times are low.",
                           "Rely on self times and counts, or profile fewer files."},
    [MCX_LOSS_SAMPLER] = {"sampler", SEVERITY_WARNING,
                          "No CPU timer could be had, so even tiny functions were timed.",
                          "Raise ulimit -i, and run mcountx-check --self-test."},
    [MCX_LOSS_REGION_ENDS] = {"region-ends", SEVERITY_WARNING,
                              "MCOUNTX_REGION_END was reached without its beginning.",
                              "Pair the two in one thread, or use MCOUNTX_REGION."},
    [MCX_LOSS_REGION_OPENS] = {"region-opens", SEVERITY_WARNING,
                               "A path out of a region skips MCOUNTX_REGION_END.",
                               "Pair the two in one thread, or use MCOUNTX_REGION."},
    [MCX_LOSS_KINDS] = {"other", SEVERITY_WARNING, "A later release of mcountx wrote the profile.",
                        "Use that release's mcountx-check."},
};

static void check_recorded_losses(struct findings *findings, const struct mcx_profile *profile)
{
    uint64_t amounts[MCX_LOSS_KINDS + 1] = {0};
    for (size_t i = 0; i < profile->loss_count; i++) {
        const struct mcx_loss *loss = &profile->losses[i];
        amounts[loss->kind < MCX_LOSS_KINDS ? loss->kind : MCX_LOSS_KINDS] += loss->amount;
    }
    size_t before = findings->count;
    for (size_t kind = 0; kind <= MCX_LOSS_KINDS; kind++) {
        if (!amounts[kind])
            continue;
        const char *text = mcx_loss_text(kind);
        found(findings, remedies[kind].severity, remedies[kind].reason, "%" PRIu64 " %s",
              amounts[kind], text ? text : "losses of an unknown kind");
        cause(findings, "%s", remedies[kind].cause);
        fix(findings, "%s", remedies[kind].fix);
        figure(findings, "amount", (double)amounts[kind]);
    }
    if (findings->count == before)
        found_ok(findings, "nothing was lost");
}

void check_losses(struct findings *findings, struct subject *subject)
{
    if (subject->companion) {
        check_recorded_losses(findings, subject->companion);
    } else if (subject->ours && !subject->gmon->run_id) {
        found(findings, SEVERITY_WARNING, "summed", "this sum may have lost time");
        cause(findings, "gprof -s keeps 16 bits of each bin, which is 6.55 s of a function.");
        fix(findings, "Give gprof or mcountx-report all the files at once instead.");
    }
}
