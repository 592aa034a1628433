#include "tools/report/page/html.h"

#include <string.h>

#include "tools/report/export/export.h"

// The build turns the files into lists of bytes.
static const char page[] = {
#include "tools/report/page/page.html.inc"
    0};
static const char style[] = {
#include "tools/report/page/page.css.inc"
    0};
static const char script[] = {
#include "tools/report/page/page.js.inc"
    0};

// Copies the page up to a mark, and returns what follows the mark.
static const char *copy_up_to(FILE *out, const char *rest, const char *mark)
{
    const char *found = strstr(rest, mark);
    fwrite(rest, 1, (size_t)(found - rest), out);
    return found + strlen(mark);
}

// The tables that merge threads are the largest, and the page adds them up from the columns.
static void write_outline(FILE *out, const struct document *document)
{
    struct report report = *document->report;
    report.paths.count = report.calls.count = report.lines.count = report.addresses.count = 0;
    struct document outline = *document;
    outline.report = &report;
    write_json(out, &outline);
}

void write_html(FILE *out, const struct document *document)
{
    const char *rest = copy_up_to(out, page, "@STYLE@\n");
    fputs(style, out);
    rest = copy_up_to(out, rest, "@PROFILE@\n");
    write_outline(out, document);
    rest = copy_up_to(out, rest, "@COLUMNS@\n");
    write_columns(out, document);
    rest = copy_up_to(out, rest, "@DIFF@\n");
    if (document->diff)
        write_diff_json(out, &(struct document){.diff = document->diff});
    else
        fputs("null\n", out);
    rest = copy_up_to(out, rest, "@SCRIPT@\n");
    fputs(script, out);
    fputs(rest, out);
}
