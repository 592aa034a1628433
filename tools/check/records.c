#include <inttypes.h>
#include <string.h>

#include "tools/check/checks.h"

// A mismatched set matters only to gprof, since the checks can use the companion alone.
static void check_set(struct findings *findings, const struct input *input)
{
    if (input->mismatch) {
        found(findings, SEVERITY_WARNING, "recovered", "%s", input->mismatch);
    } else if (input->stale_path) {
        found(findings, SEVERITY_WARNING, "stale-library", "%s was not written with %s",
              input->stale_path, input->companion_path);
    } else {
        found_ok(findings, "%s is from the same run", input->companion_path);
        return;
    }
    cause(findings, "The files were caught between their renames, by a kill or by a copy. The "
                    "companion holds the whole profile.");
    fix(findings, "For gprof, make a matching set: mcountx-report --save=NAME %s",
        input->companion_path);
}

void check_companion(struct findings *findings, struct subject *subject)
{
    const struct input *input = subject->input;
    const char *message = input->companion_error.message;
    switch (input->companion_state) {
    case COMPANION_MATCHES:
        check_set(findings, input);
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

// Which calls go into gmon.out depends on the symbols, so both must have seen the same ones.
static uint64_t calls_due(const struct subject *subject)
{
    const struct mcx_profile *profile = subject->companion;
    bool comparable = profile && !subject->other_build && !subject->program->symbols.stripped;
    for (size_t i = 0; comparable && i < profile->function_count; i++)
        comparable = profile->functions[i].module != subject->input->module ||
                     profile->strings[profile->functions[i].name];
    if (!comparable)
        return subject->gmon->calls;
    struct mcx_gmon implied;
    SCOPED char *bytes = gmon_from_companion(&implied, subject->input);
    uint64_t calls = implied.calls;
    mcx_gmon_free(&implied);
    return calls;
}

void check_arcs(struct findings *findings, struct subject *subject)
{
    const struct mcx_gmon *gmon = subject->gmon;
    const struct mcx_profile *profile = subject->companion;
    const uint64_t due = calls_due(subject);
    if (gmon->calls && gmon->calls != due) {
        found(findings, SEVERITY_ERROR, "contradicted",
              "the file has %" PRIu64 " calls, and its companion %" PRIu64, gmon->calls, due);
        cause(findings, "One of the two was cut short or changed after the run.");
        fix(findings, "Copy them afresh, or make a matching set with mcountx-report --save=NAME.");
    } else if (gmon->calls) {
        found_ok(findings, "%s%" PRIu64 " call%s along %zu arc%s",
                 patched_functions(subject) ? "at least " : "", gmon->calls, plural(gmon->calls),
                 gmon->arc_count, plural(gmon->arc_count));
    } else if (subject->ours && gmon->arc_count == 0) {
        found(findings, SEVERITY_ERROR, "cut-short", "the profile has no call graph");
        cause(findings, "The file was cut short: mcountx always writes an arc.");
        fix(findings, "Copy it afresh, or run the program again.");
    } else if (profile && profile->run.flags & MCX_RUN_WINDOW) {
        found(findings, SEVERITY_NOTE, "window", "no call to this file began in the window");
    } else if (profile ? profile->function_count || profile->region_count
                       : is_only_a_host(subject)) {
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
    EACH_IN (histogram, gmon->histograms, gmon->histogram_count)
        total += share(histogram->ticks, histogram->rate);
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
