// Chooses the source that the page holds: the hottest lines, and where each function starts.
#ifndef MCX_REPORT_EXCERPTS_H
#define MCX_REPORT_EXCERPTS_H

#include "tools/report/sum/listing.h"

// As listing_make, but the lines have only their text. `directory` may be NULL.
void list_excerpts(struct listing *listing, const struct report *report, struct model *model,
                   const char *directory);

#endif
