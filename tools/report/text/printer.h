// What the text views share: figures, headings, and names that are safe on a terminal.
#ifndef MCX_REPORT_PRINTER_H
#define MCX_REPORT_PRINTER_H

#include "tools/common/terminal.h"
#include "tools/report/model/model.h"

struct printer {
    FILE *out;
    const struct model *model;
    bool colour;
    bool unicode;
    bool marked_split;   // a ~ has been printed, and needs explaining
    bool marked_untimed; // likewise a -
};

// Figures are passed by value, so that one printf can take several.
struct figure {
    char text[32];
};

struct printer printer_for(FILE *out, const struct model *model);

// Three significant digits and a unit.
struct figure duration_figure(uint64_t ns);
struct figure cost_figure(const struct model *model, uint64_t cost);

// In groups of three digits; empty for UINT64_MAX.
struct figure count_figure(uint64_t count);
// Marks a count, or a rate, with >= if it is a `lower_bound`. An empty one is then 0.
struct figure at_least(bool lower_bound, struct figure figure);

struct figure percent_figure(uint64_t part, uint64_t whole);

// The local time of day, with its date or with its milliseconds.
struct figure time_figure(uint64_t epoch_ns, bool dated);

// "CPU time", "waiting", "wall time", or the event's name.
const char *metric_title(const struct model *model);

// Starts a section. The column headings may be NULL.
void print_heading(const struct printer *printer, const char *title, const char *columns);

// Unsafe characters are spelt out.
void print_styled(const struct printer *printer, enum style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define print_line(printer, ...) (print_styled(printer, __VA_ARGS__), putc('\n', (printer)->out))

// A space and a column, with a ~ before the figure if it is `marked`.
void print_marked(struct printer *printer, int width, bool marked, struct figure figure);

// The name, and where the function is from unless that is the program itself.
void print_function(const struct printer *printer, size_t function);

// Says how many rows were left out, if any were.
void print_rest(const struct printer *printer, size_t shown, size_t count);

// This loop visits a table's rows up to the limit, and then says how many were left out.
#define EACH_SHOWN(row, table, printer, limit)                                                     \
    for (ROW_TYPE(table) * (row) = (table).rows;                                                   \
         is_shown(printer, (size_t)((row) - (table).rows), (table).count, limit); (row)++)
bool is_shown(const struct printer *printer, size_t index, size_t count, size_t limit);

void print_notes(const struct printer *printer, const struct model *model, const char *label);

#endif
