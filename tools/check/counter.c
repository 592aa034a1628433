#include "tools/check/probe.h"

// A rate that wanders by more than this shows in a profile.
static const double MOST_RATE_SPREAD = 0.01;

// A fault of the counter's does no harm where the runtime does not use it.
static void found_fault(struct findings *findings, bool in_use, const char *why)
{
    cause(findings, "%s", why);
    if (in_use)
        fix(findings, "Set MCOUNTX_TIMER=system, to use clock_gettime.");
}

static void judge_invariance(struct findings *findings, const struct probe *probe, bool in_use)
{
    findings->check = "invariant";
    if (probe_value(probe, "invariant") > 0) {
        found_ok(findings, "the CPU says that its counter keeps its rate");
        return;
    }
    found(findings, in_use ? SEVERITY_WARNING : SEVERITY_NOTE, "not-invariant",
          "the CPU does not promise that its counter keeps its rate");
    found_fault(findings, in_use, "It is an old CPU, or a hypervisor hides the promise.");
}

static void judge_steadiness(struct findings *findings, const struct probe *probe, bool in_use)
{
    double slowest = probe_value(probe, "slowest_hz");
    double fastest = probe_value(probe, "fastest_hz");
    double spread = fastest / slowest - 1;
    findings->check = "steady";
    if (slowest > 0 && spread <= MOST_RATE_SPREAD) {
        found_ok(findings, "%.2f MHz, busy or asleep, to within %.3f%%", slowest / 1e6,
                 100 * spread);
    } else {
        found(findings, in_use ? SEVERITY_ERROR : SEVERITY_NOTE, "unsteady",
              "the counter ran at between %.2f and %.2f MHz", slowest / 1e6, fastest / 1e6);
        found_fault(findings, in_use, "It follows the CPU's frequency, or stops in sleep.");
    }
    figure(findings, "slowest_hz", slowest);
    figure(findings, "fastest_hz", fastest);
}

static void judge_agreement(struct findings *findings, const struct probe *probe, bool in_use)
{
    double cpus = probe_value(probe, "cpus");
    double backwards = probe_value(probe, "steps_back");
    double skew = probe_value(probe, "skew_ticks") / probe_value(probe, "slowest_hz");
    findings->check = "same";
    if (cpus < 2) {
        found(findings, SEVERITY_NOTE, "one-cpu", "not checked: only one CPU can be used");
    } else if (backwards == 0) {
        found_ok(findings, "the counters of %.0f CPUs agree to within %.0f us", cpus, 1e6 * skew);
        figure(findings, "skew_bound_seconds", skew);
    } else {
        found(findings, in_use ? SEVERITY_ERROR : SEVERITY_NOTE, "skewed",
              "the counter stepped back in %.0f moves among %.0f CPUs", backwards, cpus);
        found_fault(findings, in_use, "The CPUs' counters were not started together.");
        figure(findings, "steps_back", backwards);
    }
    figure(findings, "cpus", cpus);
}

void judge_counter(struct findings *findings, const struct probe *probe, bool in_use)
{
    if (probe_value(probe, "has_counter") == 0)
        return;
    judge_invariance(findings, probe, in_use);
    judge_steadiness(findings, probe, in_use);
    judge_agreement(findings, probe, in_use);
}
