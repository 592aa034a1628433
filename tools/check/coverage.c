// How much of the run gprof shows under no function, and why.

#include "tools/check/checks.h"
#include "tools/common/gprof_file.h"

static const double MOST_OUTSIDE = 0.25;

enum source { LIBRARIES, UNNAMED, START_UP, UNSEEN_THREADS, FIRST_THREAD, OTHER_THREADS, SOURCES };

struct advice {
    const char *cause;
    const char *fix;
};

static const struct advice advice[SOURCES] = {
    [LIBRARIES] = {"Profiled libraries were called from code without hooks.",
                   "Read the profile with mcountx-report, or give gprof a library and its file."},
    [UNNAMED] = {"Threads started in functions that gprof has no row for.",
                 "Read the profile with mcountx-report."},
    [START_UP] = {"It went to the loader, before the runtime started.",
                  "Give the program more work."},
    [UNSEEN_THREADS] = {"It went to threads that never met a hook, such as a library's workers.",
                        "Compile the code that those threads run with hooks too."},
    [FIRST_THREAD] = {"main, or code that runs before or after it, has no hooks or is not timed.",
                      "Compile that code with hooks too."},
    [OTHER_THREADS] = {"Threads worked in code without hooks, between calls to profiled functions.",
                       "Compile the code that those threads run with hooks too."},
};
static const struct advice openmp_advice = {"OpenMP's workers spin while they wait for work.",
                                            "Set OMP_WAIT_POLICY=passive."};
static const struct advice host_advice = {
    "It is the work of the program that loads them.",
    "Read the libraries' part with mcountx-report, or give gprof a library and its file."};

// Adds up the paths on which no function has a row in the executable's gmon.out.
static void add_rowless(const struct subject *subject, uint64_t costs[SOURCES])
{
    const struct mcx_profile *p = subject->companion;
    SCOPED struct mcx_carrier *carriers =
        carriers_of(p, 0, subject->other_build ? NULL : binary_names(subject->program));
    SCOPED bool *shown = xcalloc(p->path_count, sizeof *shown);
    for (size_t i = 0; i < p->path_count; i++) {
        const struct mcx_path_row *path = &p->paths[i];
        shown[i] =
            carriers[path->function].address || (path->parent != MCX_NONE && shown[path->parent]);
        if (!shown[i] && !(p->functions[path->function].flags & MCX_FUNCTION_MADE_UP))
            costs[p->functions[path->function].module ? LIBRARIES : UNNAMED] += path->self;
    }
}

static const struct advice *advice_for(const struct mcx_profile *p, enum source source)
{
    bool openmp = false;
    EACH_IN (function, p->functions, p->function_count)
        openmp |= mcx_is_outlined(p->strings + function->name);
    return openmp && source == OTHER_THREADS ? &openmp_advice : &advice[source];
}

// Returns all that ran under no profiled function.
static uint64_t add_threads(const struct mcx_profile *p, uint64_t costs[SOURCES])
{
    EACH_IN (thread, p->threads, p->thread_count)
        costs[thread->tid == p->run.pid ? FIRST_THREAD : OTHER_THREADS] += thread->outside;
    uint64_t outside = p->run.outside;
    EACH_IN (path, p->paths, p->path_count) {
        uint64_t cost = p->functions[path->function].flags & MCX_FUNCTION_LIBRARY ? path->self : 0;
        costs[p->threads[path->thread].tid == p->run.pid ? FIRST_THREAD : OTHER_THREADS] += cost;
        outside += cost;
    }
    return outside;
}

void check_coverage(struct findings *findings, struct subject *subject)
{
    const struct mcx_profile *p = subject->companion;
    if (!p || p->function_count == 0)
        return;
    uint64_t costs[SOURCES] = {[START_UP] = p->run.startup_ns, [UNSEEN_THREADS] = p->run.padded_ns};
    const uint64_t outside = add_threads(p, costs);
    if (!subject->library && !is_only_a_host(subject))
        add_rowless(subject, costs);
    enum source largest = FIRST_THREAD;
    for (enum source source = 0; source < SOURCES; source++)
        largest = costs[source] > costs[largest] ? source : largest;

    const double part = share(outside + costs[LIBRARIES] + costs[UNNAMED], p->run.total);
    const bool large = is_large(subject, part, MOST_OUTSIDE);
    const bool expected = large && (subject->library || is_only_a_host(subject));
    if (expected)
        found(findings, SEVERITY_NOTE, "host", "%.1f%% of the run was outside the libraries",
              100 * part);
    else
        found(findings, large ? SEVERITY_WARNING : SEVERITY_OK, large ? "mostly-outside" : NULL,
              "gprof shows %.1f%% of the run under no function, as " MCX_OUTSIDE_SYMBOL,
              100 * part);
    figure(findings, "outside_share", part);
    if (large) {
        const struct advice *told = expected ? &host_advice : advice_for(p, largest);
        cause(findings, "%s", told->cause);
        fix(findings, "%s", told->fix);
    }
}
