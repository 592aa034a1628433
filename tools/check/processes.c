// The other processes of the run, whose alarms count as the profile's own.
#include <string.h>

#include "tools/check/checks.h"

// A process with less of the run's CPU time cannot change the picture, unless it lost something.
static const double NOTABLE_SHARE = 0.05;

static bool is_repeat(const struct findings *findings, const struct finding *alarm)
{
    EACH_IN (it, findings->items, findings->count)
        if (it->severity == alarm->severity && strcmp(it->check, alarm->check) == 0 &&
            strcmp(it->reason, alarm->reason) == 0)
            return true;
    return false;
}

static void check_member(struct findings *findings, const struct member *member, bool notable)
{
    struct input input;
    struct mcx_error error;
    struct findings own = {0};
    if (!input_open(&input, notable ? member->program : NULL, member->gmon, &error)) {
        findings->check = "processes";
        found(findings, SEVERITY_WARNING, "unreadable", "%s", error.message);
        cause(findings, "It was copied in part, or changed.");
        fix(findings, "Run the program again.");
        return;
    }
    check_profile(&own, &input, NULL, 0);
    findings->caveat = own.caveat ? own.caveat : findings->caveat;
    EACH_IN (it, own.items, own.count) {
        if (it->severity < SEVERITY_WARNING || is_repeat(findings, it))
            continue;
        findings->check = it->check;
        found(findings, it->severity, it->reason, "in %s, %s", member->gmon, it->summary);
        cause(findings, "%s", it->cause);
        fix(findings, "%s", it->fix);
    }
    findings_free(&own);
    input_close(&input);
}

void check_processes(struct findings *findings, const struct family *family, const char *gmon,
                     bool alone)
{
    if (family->count < 2)
        return;
    uint64_t cpu_ns = 0;
    EACH_IN (member, family->members, family->count)
        cpu_ns += member->run.cpu_ns;
    findings->check = "processes";
    found(findings, alone ? SEVERITY_NOTE : SEVERITY_OK, alone ? "relatives" : NULL,
          "the run has %zu processes, with %.3f s of CPU time: %s", family->count, seconds(cpu_ns),
          alone ? "only this one was checked" : "any alarms of the others follow");
    figure(findings, "processes", (double)family->count);
    figure(findings, "run_cpu_seconds", seconds(cpu_ns));
    for (const struct member *it = family->members; !alone && it < family->members + family->count;
         it++)
        if (strcmp(it->gmon, gmon) != 0)
            check_member(findings, it, share(it->run.cpu_ns, cpu_ns) >= NOTABLE_SHARE);
}
