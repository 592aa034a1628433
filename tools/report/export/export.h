// The formats that other programs read, one file each. Write errors are left in the stream.
#ifndef MCX_REPORT_EXPORT_H
#define MCX_REPORT_EXPORT_H

#include <stdio.h>

#include "tools/common/json.h"
#include "tools/report/sum/diff.h"
#include "tools/report/sum/document.h"
#include "tools/report/sum/report.h"

void write_json(FILE *out, const struct document *document);
void write_folded(FILE *out, const struct document *document);
void write_callgrind(FILE *out, const struct document *document);
void write_pprof(FILE *out, const struct document *document);
void write_chrome(FILE *out, const struct document *document);
void write_diff_json(FILE *out, const struct document *document);
void write_diff_folded(FILE *out, const struct document *document);

// These write the members of the JSON for OpenMP regions and MPI ranks, if the profile has any.
void put_parallel(struct json *json, const struct report *report);
void put_ranks(struct json *json, const struct report *report);

#endif
