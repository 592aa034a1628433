// The views from samples: hottest lines, annotated source and hottest instructions.
#include <inttypes.h>
#include <string.h>

#include "tools/common/file.h"
#include "tools/report/text/views.h"

enum { TAB_WIDTH = 8, HOT_LINE_ONE_IN = 20 };

static bool is_empty(const struct printer *printer, const char *title, size_t count)
{
    if (count == 0 && printer->model->shown == SHOW_WAIT)
        print_heading(printer, title,
                      "  None. Waiting is never sampled: --waits shows where it is.");
    else if (count == 0)
        print_heading(printer, title,
                      printer->model->spots.count == 0
                          ? "  None. Run the program with MCOUNTX_LINES=1, for a second or more."
                          : "  None. The notes above say what is missing.");
    return count == 0;
}

static const char *position_of(const struct line_sum *line)
{
    return internf("%s:%" PRIu64, file_base_name(line->file), line->line);
}

void view_lines(struct printer *printer, const struct document *document)
{
    const struct report *report = document->report;
    if (is_empty(printer, "Lines", report->lines.count))
        return;
    uint64_t width = 0;
    EACH_IN (line, report->lines.rows, rows_shown(document, report->lines.count))
        width = max_of(width, strlen(position_of(line)));
    print_heading(printer, "Lines", "     self       %  line (with the library calls on it)");
    EACH_SHOWN (line, report->lines, printer, document->limit) {
        print_total(printer, report, line->self, false);
        print_styled(printer, STYLE_PLAIN, "  %-*s  ", (int)width, position_of(line));
        print_function(printer, line->function);
        putc('\n', printer->out);
    }
}

static char *without_tabs(const char *text)
{
    char *spaced = xcalloc(strlen(text) + 1, TAB_WIDTH);
    for (size_t column = 0; *text; text++) {
        size_t width = *text == '\t' ? TAB_WIDTH - column % TAB_WIDTH : 1;
        memset(spaced + column, *text == '\t' ? ' ' : *text, width);
        column += width;
    }
    return spaced;
}

static void print_source_line(struct printer *printer, const struct report *report,
                              const struct listed_line *line)
{
    if (line->total)
        print_total(printer, report, line->total, false);
    fprintf(printer->out, " %*s %6" PRIu64, line->total ? 8 : 25,
            line->self ? cost_figure(report->model, line->self).text : "", line->line);
    SCOPED char *text = without_tabs(line->text);
    bool hot = line->total > report->total / HOT_LINE_ONE_IN;
    print_line(printer, hot ? STYLE_BOLD : STYLE_PLAIN, "%s%s", *text ? "  " : "", text);
}

void view_source(struct printer *printer, const struct document *document)
{
    const struct listed_line *lines = document->listing.lines.rows;
    if (is_empty(printer, "Source", document->listing.lines.count))
        return;
    for (size_t i = 0; i < document->listing.lines.count; i++) {
        if (i == 0 || lines[i].file != lines[i - 1].file)
            print_heading(printer, lines[i].file, " +inlined       %     self   line");
        else if (lines[i].line != lines[i - 1].line + 1)
            fprintf(printer->out, "%33s\n", "...");
        print_source_line(printer, document->report, &lines[i]);
    }
}

void view_addresses(struct printer *printer, const struct document *document)
{
    const struct report *report = document->report;
    if (is_empty(printer, "Instructions", report->addresses.count))
        return;
    print_heading(printer, "Instructions", "     self       %  address");
    EACH_SHOWN (sum, report->addresses, printer, document->limit) {
        const struct frame *frame = &report->model->frames.rows[sum->frame];
        print_total(printer, report, sum->self, false);
        print_styled(printer, STYLE_PLAIN, "  %s+0x%-6" PRIx64 "  ", file_base_name(sum->module),
                     sum->address);
        print_function(printer, frame->function);
        if (frame->line)
            print_styled(printer, STYLE_DIM, "  %s:%" PRIu64, file_base_name(frame->file),
                         frame->line);
        if (sum->callee != NO_ROW) {
            fputs("  calls ", printer->out);
            print_function(printer, sum->callee);
        }
        putc('\n', printer->out);
    }
}
