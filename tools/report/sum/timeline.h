// The slow calls or region runs that a report covers, in order of time and properly nested.
#ifndef MCX_REPORT_TIMELINE_H
#define MCX_REPORT_TIMELINE_H

#include "tools/report/sum/report.h"

struct slice {
    const struct episode *episode;
    size_t parent;    // the nearest that it lies in, or NO_ROW
    size_t depth;     // of its path or region
    uint64_t from_ns; // the episode's ends, moved if they must be to nest
    uint64_t to_ns;
    // stalls_find sets these.
    const char *call; // that it blocked in, or NULL
    bool resting;     // it was waiting for events or for work
    size_t rank;      // among the outliers, from 1; or 0
};

// By process, thread and start, so what lies in a slice comes straight after it.
struct timeline {
    TABLE(struct slice) slices;
};

// A region may begin in one call and end in another, so the two do not nest together.
void timeline_of_calls(struct timeline *timeline, const struct report *report);
void timeline_of_regions(struct timeline *timeline, const struct report *report);

static inline bool on_one_track(const struct episode *a, const struct episode *b)
{
    return a->process == b->process && a->thread == b->thread;
}

static inline size_t slice_function(const struct report *report, const struct slice *call)
{
    return report->model->paths.rows[call->episode->subject].function;
}

#endif
