// The output formats, one file each. Write errors are left in the stream.
#ifndef MCX_REPORT_FORMATS_H
#define MCX_REPORT_FORMATS_H

#include <stdio.h>

#include "tools/report/advice.h"
#include "tools/report/listing.h"

// In the order in which they are printed.
enum view {
    VIEW_FLAT,
    VIEW_TREE,
    VIEW_CALLERS,
    VIEW_THREADS,
    VIEW_REGIONS,
    VIEW_LINES,
    VIEW_SOURCE,
    VIEW_ADDRESSES,
    VIEW_ADVICE,
    VIEWS
};

struct document {
    const struct report *report;
    struct advice advice;
    struct listing listing;
    unsigned views; // of the text format, one bit each; 0 for an overview
    size_t limit;   // of rows in each; SIZE_MAX for none
};

void write_text(FILE *out, const struct document *document);
void write_json(FILE *out, const struct document *document);
void write_folded(FILE *out, const struct document *document);
void write_callgrind(FILE *out, const struct document *document);
void write_pprof(FILE *out, const struct document *document);
void write_html(FILE *out, const struct document *document);

#endif
