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

// A call path, or a line. Lines are matched by how far they lie from their function's start.
struct place_change {
    size_t parent; // these two are a path's
    size_t depth;
    const char *name;
    const char *library;
    const char *file; // these two say where a line is now, unless it is gone
    uint64_t line;
    bool present[SIDES];
    uint64_t self[SIDES];
    uint64_t total[SIDES];
    uint64_t weight; // the largest change in its total, or in one below it
};

struct diff {
    const struct model *models[SIDES];
    const struct report *reports[SIDES];
    uint64_t total[SIDES];
    uint64_t noise;                   // of the total
    double threshold;                 // in percent; negative if there is none
    TABLE(struct change) changes;     // largest first
    TABLE(size_t) ranking;            // those beyond their noise, and then the rest
    TABLE(struct place_change) paths; // depth first, and heaviest first
    TABLE(struct place_change) lines; // heaviest first
    size_t *path_of;                  // for each of the later report's paths, its row of `paths`
};

void diff_make(struct diff *diff, const struct report *before, const struct report *after,
               double threshold);
void diff_free(struct diff *diff);

// The last step of diff_make.
void diff_places(struct diff *diff);

// The file name of the function's module, or NULL if that is the program.
const char *library_of(const struct model *model, const struct function *function);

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
