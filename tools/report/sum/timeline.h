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

// stalls.c picks from the slow calls those that are worth a look, one for each stall.

// In the order in which they are listed.
enum stall_kind {
    STALL_OUTLIER, // at least twice its function's usual call
    STALL_LONE,    // its function has no usual call, and no call inside it has most of its time
    STALL_RESTING, // either of those, but it was waiting for events or for work
    STALL_KINDS
};

struct stall {
    size_t slice;
    enum stall_kind kind;
    uint64_t usual_ns;  // or 0
    uint64_t excess_ns; // over that
};

struct stalls {
    TABLE(struct stall) list; // by kind, and then largest excess first
};

void stalls_find(struct stalls *stalls, const struct report *report, struct timeline *calls);

// The kept calls of one function inside a stall, by way of the same functions.
struct stall_part {
    size_t parent; // or NO_ROW
    size_t depth;
    size_t function;
    uint64_t calls;
    uint64_t duration_ns;
    uint64_t wait_ns;
};

// Depth first, and longest first. The caller frees them.
struct stall_part *stall_parts(const struct report *report, const struct timeline *calls,
                               size_t slice, size_t *count);

#endif
