// Compares two reports, which may be of different builds.
//
// Functions are matched by their stems, so clones, overloads and template instances are added
// together. Figures are means over each side's runs.
#ifndef MCX_REPORT_DIFF_H
#define MCX_REPORT_DIFF_H

#include "tools/report/sum/noise.h"
#include "tools/report/sum/report.h"

extern const char *const side_names[SIDES];

struct change {
    const char *name;
    const char *library; // its file's name; NULL for the program itself
    bool present[SIDES];
    uint64_t self[SIDES];
    uint64_t calls[SIDES];
    bool patched[SIDES];      // so its calls are a lower bound
    double self_error[SIDES]; // the standard error that samples give the mean
    uint64_t noise;           // a change in self that is no larger may be chance
    size_t rank;              // in `ranking`, from 1
};

struct diff {
    const struct model *models[SIDES];
    const struct report *baseline;
    uint64_t total[SIDES];
    uint64_t noise;               // of the total
    double threshold;             // in percent; negative if there is none
    TABLE(struct change) changes; // largest first
    TABLE(size_t) ranking;        // those beyond their noise, and then the rest
};

void diff_make(struct diff *diff, const struct report *before, const struct report *after,
               double threshold);
void diff_free(struct diff *diff);

// Whether the total grew by more than the threshold.
bool diff_regressed(const struct diff *diff);

// How far apart the two sides are, whichever is the larger.
uint64_t distance(const uint64_t values[SIDES]);

static inline bool is_beyond(const uint64_t values[SIDES], uint64_t noise)
{
    return distance(values) > noise;
}

// Infinite, or not a number, if there was nothing before.
double growth_percent(const uint64_t values[SIDES]);

#endif
