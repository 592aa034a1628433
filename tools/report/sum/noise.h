// Says how far apart two sets of runs may be by chance. mcountx-report(1) has the method.
#ifndef MCX_REPORT_NOISE_H
#define MCX_REPORT_NOISE_H

#include <stdbool.h>
#include <stddef.h>

enum side { BEFORE, AFTER, SIDES };

// One cost, in every run.
struct series {
    double *costs;                // the runs before, and then those after
    double known_variance[SIDES]; // of one run's cost, from causes such as sampling
    double noise; // the result: a change in the mean that is no larger may be chance
};

struct experiment {
    size_t runs[SIDES];
    bool steady; // the metric hardly depends on the machine's state
    double least_noise;
};

// The size that Student's t passes, in either direction, with this chance. `freedom` is 2 or more.
double critical_t(size_t freedom, double chance);

// Sets the noise of the functions and of their total. Unchanged code should have a change beyond
// it, in any of them, in under one comparison in twenty.
void find_noise(const struct experiment *experiment, struct series *functions, size_t count,
                struct series *total);

#endif
