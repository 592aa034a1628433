// The text format, for people at a terminal. Write errors are left in the stream.
#ifndef MCX_REPORT_TEXT_H
#define MCX_REPORT_TEXT_H

#include <stdio.h>

#include "tools/report/sum/diff.h"
#include "tools/report/sum/document.h"
#include "tools/report/sum/pairs.h"

void write_text(FILE *out, const struct document *document);
void write_diff_text(FILE *out, const struct document *document);

// `model` is of the last run of the later build.
void write_pairs(FILE *out, const struct model *model, const struct pairs *pairs,
                 enum outcome outcome, double seconds);

// One period of a run that goes on.
struct top {
    const struct report *report;
    size_t processes;
    uint64_t pid;       // if there is one
    size_t others;      // runs that might have been shown in its place
    const char *span;   // comes before the period's length, as "in the last" does
    const char *status; // a line of its own, unless NULL
    size_t limit;
    bool colour;
};

void write_top(FILE *out, const struct top *top);

#endif
