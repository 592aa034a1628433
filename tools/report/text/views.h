// The sections of the text format. Each says so if it has nothing to show.
#ifndef MCX_REPORT_VIEWS_H
#define MCX_REPORT_VIEWS_H

#include "tools/report/sum/document.h"
#include "tools/report/text/printer.h"

void view_flat(struct printer *printer, const struct document *document);
void view_tree(struct printer *printer, const struct document *document);
void view_callers(struct printer *printer, const struct document *document);
void view_processes(struct printer *printer, const struct document *document);
void view_stuck(struct printer *printer, const struct document *document);
void view_threads(struct printer *printer, const struct document *document);
void view_waits(struct printer *printer, const struct document *document);
void view_slow(struct printer *printer, const struct document *document);
void view_regions(struct printer *printer, const struct document *document);
void view_parallel(struct printer *printer, const struct document *document);
void view_ranks(struct printer *printer, const struct document *document);
void view_lines(struct printer *printer, const struct document *document);
void view_source(struct printer *printer, const struct document *document);
void view_addresses(struct printer *printer, const struct document *document);
void view_advice(struct printer *printer, const struct document *document);

static inline size_t rows_shown(const struct document *document, size_t count)
{
    return count < document->limit ? count : document->limit;
}

// Whether rows that say little may be left out.
static inline bool is_abridged(const struct document *document)
{
    return !document->views && document->limit != SIZE_MAX;
}

// A sampled function under 1% is clutter, since one sample can bring a long chain of inlined ones.
static inline bool is_clutter(const struct document *document, size_t function, uint64_t cost)
{
    return is_abridged(document) && is_sampled(report_function(document->report, function)) &&
           cost < document->report->total / 100;
}

// A cost and its share of the report's total, in two columns 17 wide.
void print_total(struct printer *printer, const struct report *report, uint64_t cost,
                 bool estimated);

// Empty if there is no cost, or no exact count.
struct figure per_call_figure(const struct report *report, const struct function_sum *sum,
                              uint64_t cost);

// A cost in a column 9 wide, and a count of calls to the function in one 14 wide.
void print_self(struct printer *printer, uint64_t cost, bool estimated);
void print_calls(struct printer *printer, size_t function, uint64_t calls, bool estimated);

// A column 9 wide, or nothing unless the report is of CPU time and has waiting that matters. The
// figure has a ~ if it is an estimate for `function`, which may be NO_ROW.
const char *wait_heading(const struct report *report);
void print_wait(struct printer *printer, const struct report *report, size_t function, uint64_t ns);

// A line with the nearest callers of one of the report's paths, unless it has none or is NO_ROW.
void print_callers(const struct printer *printer, const struct document *document, int indent,
                   size_t path);

// Its number, name and id, and the end of the line.
void print_thread_name(const struct printer *printer, size_t number);

#endif
