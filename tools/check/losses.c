#include <inttypes.h>

#include "tools/check/checks.h"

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
                              "A shadow stack, a signature or speculative load hardening guards "
                              "return addresses, so -pg cannot see returns.",
                              "Use -finstrument-functions, or turn the guard off."},
    [MCX_LOSS_PATHS] = {"contexts", SEVERITY_WARNING,
                        "The program has very many call paths: inclusive times are low.",
                        "Rely on self times and counts, or profile fewer files."},
    [MCX_LOSS_SAMPLER] =
        {"sampler", SEVERITY_WARNING,
         "The system gave no CPU timer or no signal for it, so the self times of counted functions "
         "are "
         "rough.",
         "Run mcountx-check --self-test, or use MCOUNTX_MODE=exact, which needs no samples."},
    [MCX_LOSS_REGION_ENDS] = {"region-ends", SEVERITY_WARNING,
                              "MCOUNTX_REGION_END was reached without its beginning.",
                              "Pair the two in one thread, or use MCOUNTX_REGION."},
    [MCX_LOSS_REGION_OPENS] = {"region-opens", SEVERITY_WARNING,
                               "A path out of a region skips MCOUNTX_REGION_END.",
                               "Pair the two in one thread, or use MCOUNTX_REGION."},
    [MCX_LOSS_REGIONS] = {"regions", SEVERITY_WARNING,
                          "Names are made up at run time, or regions are begun and never ended.",
                          "Use a fixed set of names, and end each region."},
    [MCX_LOSS_JUMPS] = {"jumps", SEVERITY_WARNING,
                        "Up to the next hook, time stays with a function that has left by longjmp "
                        "in a static link, by a fiber switch in assembly, or by an exception "
                        "under clang's -finstrument-functions.",
                        "Run with MCOUNTX_LINES=1, whose samples show where that time went."},
    [MCX_LOSS_SAMPLES] = {"samples", SEVERITY_WARNING,
                          "The program blocked the sampler's signal, or took it with a raw system "
                          "call. For that time, lines, events and the self times of counted "
                          "functions are rough.",
                          "Run with MCOUNTX_MODE=exact, whose function times need no samples."},
    [MCX_LOSS_USER_SAMPLES] =
        {"io-uring", SEVERITY_WARNING,
         "A sample in the kernel can end an io_uring wait, so such samples stop once a thread is "
         "seen to use it. Its kernel time within a timed call is divided like its user time.",
         "Run with MCOUNTX_MODE=exact, and without MCOUNTX_LINES, to take no samples."},
    [MCX_LOSS_PATCHING] = {"patching", SEVERITY_WARNING,
                           "Light mode cannot write to code here, or cannot patch these calls on "
                           "this CPU. Their counts are exact, at the default mode's cost.",
                           "Let the process write to its own code, or leave MCOUNTX_MODE unset."},
    [MCX_LOSS_PARALLEL] =
        {"openmp", SEVERITY_WARNING,
         "The OpenMP runtime is linked statically, or is one of two, or the program calls an entry "
         "point that mcountx does not know. Work on other threads may be outside its callers, or "
         "mixed up with waiting.",
         "Link every module with -lmcountx, and with the same shared libgomp or libomp."},
    [MCX_LOSS_MULTIPLEXED] = {"shared-counter", SEVERITY_WARNING,
                              "The CPU has too few counters, so the kernel ran each for part "
                              "of the time. Events were scaled up to the whole.",
                              "Stop whatever else is counting, such as perf or the NMI watchdog."},
    [MCX_LOSS_SIGNAL_STACK] = {"sampler", SEVERITY_WARNING,
                               "The program's alternate signal stack is under 8 KB, or there was "
                               "no memory for one. The self times of counted functions are rough.",
                               "Give sigaltstack at least SIGSTKSZ bytes."},
    [MCX_LOSS_OLD_KERNEL] =
        {"old-kernel", SEVERITY_WARNING,
         "This kernel's timer signal can interrupt a system call, so no sample is taken in one. "
         "Kernel time within a timed call is divided like its user time.",
         "Use a later kernel, or MCOUNTX_MODE=exact, which needs no samples."},
    [MCX_LOSS_EVENTS] =
        {"unhooked-threads", SEVERITY_WARNING,
         "A thread's counter starts at its first hook, and these ran only code that has none.",
         "Build the library that starts those threads with -pg."},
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

void explain_no_samples(struct findings *findings, const struct mcx_profile *profile)
{
    for (size_t i = 0; i < profile->loss_count; i++) {
        const uint64_t kind = profile->losses[i].kind;
        if (kind == MCX_LOSS_SAMPLER || kind == MCX_LOSS_SIGNAL_STACK || kind == MCX_LOSS_SAMPLES) {
            cause(findings, "%s", remedies[kind].cause);
            fix(findings, "Expect rough times for tiny functions, or use MCOUNTX_MODE=exact.");
            return;
        }
    }
    cause(findings, "The runtime recorded none. The portable back end never takes samples.");
    fix(findings, "Expect a higher cost, as such a build times every call.");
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
