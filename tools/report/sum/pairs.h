// Decides from pairs of runs, each of an earlier and a later build, whether a function has become
// slower. mcountx-report(1) has the method.
#ifndef MCX_REPORT_PAIRS_H
#define MCX_REPORT_PAIRS_H

#include "tools/report/sum/diff.h"

enum { LEAST_PAIRS = 3 };

// A function with one part in this many of the cost is one in which a regression must not be
// missed.
enum { NOTABLE_ONE_IN = 20 };

// Sums over the pairs of a difference between the sides, and of its square.
struct differences {
    double sum;
    double squares;
};

enum trend { TREND_NONE, TREND_SHRANK, TREND_GREW };

struct paired_function {
    const char *name;
    const char *library;
    double self[SIDES]; // these two are sums over the pairs
    double calls[SIDES];
    bool patched;
    struct differences in_self, in_calls;
    struct differences in_paced; // the later self cost, less what the rest of its run predicts
    // pairs_judge sets these. The two figures are parts of the earlier self cost.
    enum trend trend;
    double growth;
    double most; // that it may have grown by
    bool more_calls;
};

struct pairs {
    size_t count;
    double total[SIDES];
    struct differences in_total;
    double most; // that the total, or a notable function with no trend, may have grown by
    TABLE(struct paired_function) functions;
};

enum outcome { OUTCOME_OPEN, OUTCOME_SAME, OUTCOME_SLOWER };

// The diff is of one run a side.
void pairs_add(struct pairs *pairs, const struct diff *diff);

// Each call risks a false alarm, so all but the `last` ask for far more evidence.
enum outcome pairs_judge(struct pairs *pairs, bool last);

#endif
