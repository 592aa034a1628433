// Reads the source around a report's hottest lines.
#ifndef MCX_REPORT_LISTING_H
#define MCX_REPORT_LISTING_H

#include "tools/report/sum/report.h"

struct listed_line {
    const char *file;
    uint64_t line;
    const char *text;
    uint64_t self;
    uint64_t total;
};

struct listing_request {
    const char *directory; // where else to look for the files, or NULL
    size_t hottest;        // how many lines to pick
    uint64_t margin;       // how many to show on each side of those
};

struct listing {
    TABLE(struct listed_line) lines; // file by file, the hottest first
};

// `model` takes notes on files that are missing or have changed.
void listing_make(struct listing *listing, const struct report *report, struct model *model,
                  const struct listing_request *request);

#endif
