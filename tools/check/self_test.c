#include "tools/check/probe.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gmon/text.h"
#include "tools/check/checks.h"

#define STRICT "mcountx-probe-strict"
#define FAST_MATH "mcountx-probe-fast-math"
#define COUNTER "mcountx-probe-counter"

// A time is right within this part of the truth, plus this many seconds.
static const double TOLERANCE = 0.05;
static const double SLACK = 0.005;

// This is over ten times the usual cost, as when the counter traps or the clock is a system call.
static const double MOST_TIMED_CALL_NS = 500;

struct measured {
    uint64_t calls;
    double self;
};

// The timer is the one setting that describes the machine rather than a run.
static void forget_settings(void)
{
    for (size_t i = 0; environ[i];) {
        const char *entry = environ[i++];
        if (!mcx_after(entry, "MCOUNTX_") || mcx_after(entry, "MCOUNTX_TIMER=") ||
            !strchr(entry, '='))
            continue;
        unsetenv(internf("%.*s", (int)mcx_span(entry, '='), entry));
        i = 0;
    }
}

static void found_broken(struct findings *findings, const char *message)
{
    found(findings, SEVERITY_ERROR, "probe-failed", "%s", message);
    cause(findings, "The installation is damaged, or a sandbox forbids what the runtime needs.");
    fix(findings, "Install mcountx again, and check that TMPDIR has room.");
}

static bool run_profiled(struct findings *findings, struct probe *probe, const char *launcher,
                         const char *name, const char *task, const char *mode)
{
    struct mcx_error error;
    setenv("MCOUNTX_MODE", mode, 1);
    if (!probe_run(probe, launcher, name, task, &error))
        found_broken(findings, error.message);
    else if (!probe->run.gmon_path)
        found_broken(findings, "the test program wrote no profile");
    else if (probe->input.companion_state != COMPANION_MATCHES)
        found_broken(findings, probe->input.companion_error.message);
    else
        return true;
    return false;
}

// The probe prints its functions' addresses, since it may have been stripped on installation.
static struct measured measure(const struct probe *probe, const char *address_name)
{
    const struct mcx_profile *profile = &probe->input.companion;
    double address = probe_value(probe, address_name);
    struct measured measured = {0};
    EACH_IN (arc, profile->arcs, profile->arc_count)
        if ((double)profile->functions[arc->callee].address == address)
            measured.calls += arc->calls;
    EACH_IN (path, profile->paths, profile->path_count)
        if ((double)profile->functions[path->function].address == address)
            measured.self += seconds(path->self);
    return measured;
}

static bool is_near(double value, double truth)
{
    return fabs(value - truth) <= TOLERANCE * truth + SLACK;
}

static void judge_loops(struct findings *findings, const struct probe *probe)
{
    double library = measure(probe, "library_address").self;
    double own = measure(probe, "own_address").self;
    double asleep = measure(probe, "sleep_address").self;
    double true_library = probe_value(probe, "library_seconds");
    double true_own = probe_value(probe, "own_seconds");
    double total = gprof_total(&probe->input.gmon);
    double cpu = probe_value(probe, "process_seconds");
    // The probe cannot see the cost of its own exit, which is large under an emulator.
    bool right = is_near(library, true_library) && is_near(own, true_own) &&
                 is_near(asleep, probe_value(probe, "sleep_seconds")) &&
                 is_near(total, fmax(cpu, fmin(total, seconds(probe->run.cpu_ns))));
    found(findings, right ? SEVERITY_OK : SEVERITY_ERROR, right ? NULL : "wrong-time",
          "log2 %.0f ms (true %.0f), arithmetic %.0f (%.0f), sleep %.0f, total %.0f (%.0f)",
          1e3 * library, 1e3 * true_library, 1e3 * own, 1e3 * true_own, 1e3 * asleep, 1e3 * total,
          1e3 * cpu);
    figure(findings, "loop_seconds", library + own);
    figure(findings, "true_loop_seconds", true_library + true_own);
    figure(findings, "total_seconds", total);
    figure(findings, "cpu_seconds", cpu);
    if (!right) {
        cause(findings, "The runtime's timer disagrees with the kernel's CPU clock.");
        fix(findings, "Try MCOUNTX_TIMER=system. If that fails too, report it with this output.");
    }
}

static bool counts_agree(struct findings *findings, const struct probe *probe)
{
    uint64_t counted = measure(probe, "tiny_address").calls;
    double made = probe_value(probe, "calls");
    if ((double)counted == made)
        return true;
    found(findings, SEVERITY_ERROR, "wrong-count", "%.0f calls were counted as %" PRIu64, made,
          counted);
    cause(findings, "The hooks do not work on this machine.");
    fix(findings, "Report it with this output.");
    return false;
}

static void judge_timed_calls(struct findings *findings, const struct probe *probe)
{
    double cost = probe_value(probe, "added_ns");
    if (!counts_agree(findings, probe))
        return;
    if (cost <= MOST_TIMED_CALL_NS) {
        found_ok(findings, "timing a call adds %.1f ns", cost);
    } else {
        found(findings, SEVERITY_WARNING, "slow", "timing a call adds %.0f ns", cost);
        cause(findings, "The clock is slow to read, as under an emulator or without a vDSO.");
        fix(findings, "Leave MCOUNTX_MODE at auto, or profile on another machine.");
    }
    figure(findings, "timed_call_ns", cost);
}

static void judge_sampling(struct findings *findings, const struct probe *probe)
{
    const struct mcx_run *run = &probe->input.companion.run;
    double cost = probe_value(probe, "added_ns");
    double rate = (double)run->samples / seconds(run->cpu_ns);
    if (!counts_agree(findings, probe))
        return;
    if (run->samples) {
        found_ok(findings, "%.0f samples a second; counting a call adds %.1f ns", rate, cost);
        figure(findings, "samples_per_second", rate);
        figure(findings, "counted_call_ns", cost);
    } else {
        found(findings, SEVERITY_WARNING, "no-samples", "no samples came, and a call adds %.1f ns",
              cost);
        explain_no_samples(findings, &probe->input.companion);
    }
}

static void judge_timer(struct findings *findings, const struct mcx_run *run)
{
    findings->check = "timer";
    if (run->flags & MCX_RUN_SYSTEM_TIMER) {
        found(findings, SEVERITY_NOTE, "system",
              "the runtime uses clock_gettime, which costs more");
        cause(findings, "There is no counter that both CPU and kernel trust, or MCOUNTX_TIMER asks "
                        "for this.");
    } else {
        found_ok(findings, "the runtime uses the CPU's counter, at %.2f MHz",
                 (double)run->timer_hz / 1e6);
        figure(findings, "hz", (double)run->timer_hz);
    }
}

static void test_counter(struct findings *findings, const char *launcher, bool in_use)
{
    struct probe probe;
    struct mcx_error error;
    findings->check = "steady";
    if (probe_run(&probe, launcher, COUNTER, NULL, &error))
        judge_counter(findings, &probe, in_use);
    else
        found_broken(findings, error.message);
    probe_close(&probe);
}

void self_test(struct findings *findings, const char *launcher)
{
    static const struct {
        const char *check, *program, *task, *mode;
        void (*judge)(struct findings *findings, const struct probe *probe);
    } tests[] = {
        {"strict", STRICT, "loops", "auto", judge_loops},
        {"fast-math", FAST_MATH, "loops", "auto", judge_loops},
        {"cost", STRICT, "calls", "exact", judge_timed_calls},
        {"sampling", STRICT, "calls", "auto", judge_sampling},
    };
    struct mcx_run run = {0};
    forget_settings();
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        struct probe probe;
        findings->check = tests[i].check;
        if (run_profiled(findings, &probe, launcher, tests[i].program, tests[i].task,
                         tests[i].mode)) {
            tests[i].judge(findings, &probe);
            run = probe.input.companion.run;
        }
        probe_close(&probe);
    }
    if (run.id)
        judge_timer(findings, &run);
    test_counter(findings, launcher, !(run.flags & MCX_RUN_SYSTEM_TIMER));
}
