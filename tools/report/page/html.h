// The HTML format: one page, with its style, its script and its data in their places.
// Write errors are left in the stream.
#ifndef MCX_REPORT_HTML_H
#define MCX_REPORT_HTML_H

#include <stdio.h>

#include "tools/report/sum/document.h"
#include "tools/report/sum/listing.h"

void write_html(FILE *out, const struct document *document);

// This writes what the page needs to add a report up again, for any thread and metric. Each table
// is a JSON object with an array of integers for each column. profile.js has their types, which
// change with the script and are no promise to other readers.
void write_columns(FILE *out, const struct document *document);

// This chooses the source that the page holds: the hottest lines, and where each function starts.
// As listing_make, but the lines have only their text. `directory` may be NULL.
void list_excerpts(struct listing *listing, const struct report *report, struct model *model,
                   const char *directory);

#endif
