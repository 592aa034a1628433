// Picks from the slow calls those that are worth a look, one for each stall.
#ifndef MCX_REPORT_STALLS_H
#define MCX_REPORT_STALLS_H

#include "tools/report/sum/timeline.h"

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
