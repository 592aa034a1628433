// All that an output format is given: a report, and what was worked out from it.
#ifndef MCX_REPORT_DOCUMENT_H
#define MCX_REPORT_DOCUMENT_H

#include "tools/report/sum/advice.h"
#include "tools/report/sum/diff.h"
#include "tools/report/sum/listing.h"
#include "tools/report/sum/timeline.h"

// In the order in which they are printed.
enum view {
    VIEW_FLAT,
    VIEW_TREE,
    VIEW_CALLERS,
    VIEW_PROCESSES,
    VIEW_THREADS,
    VIEW_WAITS,
    VIEW_SLOW,
    VIEW_REGIONS,
    VIEW_PARALLEL,
    VIEW_RANKS,
    VIEW_LINES,
    VIEW_SOURCE,
    VIEW_ADDRESSES,
    VIEW_ADVICE,
    VIEWS
};

struct document {
    const struct report *report;
    const struct diff *diff; // against earlier profiles, or NULL
    struct advice advice;
    struct listing listing;
    struct timeline calls;
    struct timeline region_runs;
    struct stalls stalls;
    const char *footnote; // on what checkpoints cost, or NULL
    unsigned views;       // of the text format, one bit each; 0 for an overview
    size_t limit;         // of rows in each; SIZE_MAX for none
    bool mark_estimates;  // even in a format where the mark must change a name
};

#endif
