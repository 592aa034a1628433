// The checks of a profile. Each adds at least one finding, unless it has nothing to look at.
#ifndef MCX_CHECK_CHECKS_H
#define MCX_CHECK_CHECKS_H

#include "tools/check/findings.h"
#include "tools/check/linkage.h"
#include "tools/common/input.h"
#include "tools/common/run.h"

struct subject {
    const struct input *input;
    const struct binary *program;
    const struct mcx_gmon *gmon;
    const struct mcx_profile *companion; // NULL unless it belongs to this gmon.out
    const struct run *run;               // NULL without --run
    struct linkage linkage;
    double stated_cpu; // seconds, from --cpu-time; else 0
    bool ours;         // written by our runtime, even if gprof has summed it since
    bool library;      // the file of a shared library, which holds only part of the run
    bool other_build;  // set by check_build: addresses then mean nothing
};

// Runs them all. If the input has no program, runs those that need only the companion.
void check_profile(struct findings *findings, const struct input *input, const struct run *run,
                   double stated_cpu);

// processes.c. `gmon` has been checked. If it is `alone`, the others are only mentioned.
void check_processes(struct findings *findings, const struct family *family, const char *gmon,
                     bool alone);

// What gprof prints as the total, in the first histogram's unit.
double gprof_total(const struct mcx_gmon *gmon);

static inline double seconds(uint64_t ns)
{
    return (double)ns / 1e9;
}

static inline double share(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

// program.c: how the program was built and run.
void check_exit(struct findings *findings, const struct run *run);
void check_runtime(struct findings *findings, struct subject *subject);
void check_hooks(struct findings *findings, struct subject *subject);
void check_symbols(struct findings *findings, struct subject *subject);

// Whether the program has no hooks of its own, and loads libraries that have.
bool is_only_a_host(const struct subject *subject);

// Says why there is no profile. `program` is NULL if it is no ELF file, and `run` without --run.
void explain_absence(struct findings *findings, const struct binary *program,
                     const struct run *run);

// build.c
void check_build(struct findings *findings, struct subject *subject);

// records.c: whether the files are whole, and agree.
void check_companion(struct findings *findings, struct subject *subject);
void check_time(struct findings *findings, struct subject *subject);
void check_arcs(struct findings *findings, struct subject *subject);
void check_rates(struct findings *findings, struct subject *subject);

// counts.c
void check_counts(struct findings *findings, struct subject *subject);
size_t patched_functions(const struct subject *subject);

// ending.c
void check_ending(struct findings *findings, struct subject *subject);
void check_checkpoints(struct findings *findings, struct subject *subject);

// losses.c
void check_losses(struct findings *findings, struct subject *subject);

// Gives the latest finding the cause that the runtime recorded, and a fix.
void explain_no_samples(struct findings *findings, const struct mcx_profile *profile);

// total.c
void check_total(struct findings *findings, struct subject *subject);

// corrections.c
void check_corrections(struct findings *findings, struct subject *subject);

// Whether the total owes its agreement with the CPU time to a correction that is not small.
bool total_was_fitted(const struct subject *subject);

// precision.c: how rough the times are.
void check_redirection(struct findings *findings, struct subject *subject);
void check_overhead(struct findings *findings, struct subject *subject);
void check_samples(struct findings *findings, struct subject *subject);

// Whether `part` of the run is over `most`, and long enough not to be start-up alone.
bool is_large(const struct subject *subject, double part, double most);

// coverage.c
void check_coverage(struct findings *findings, struct subject *subject);

// names.c
void check_names(struct findings *findings, struct subject *subject);
void check_aliases(struct findings *findings, struct subject *subject);

// clones.c: what gmon.out alone shows of time and calls in symbols that gprof drops.
void check_clones(struct findings *findings, struct subject *subject);

#endif
