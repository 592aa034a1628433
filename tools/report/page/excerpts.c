#include "tools/report/page/html.h"

// Lines and functions beyond these numbers get only the lines that may hold a signature.
enum { HOT_LINES = 1000, HOT_FUNCTIONS = 2000 };
enum { LINES_BEFORE = 8, LINES_AFTER = 16, SIGNATURE_LINES = 2 };

static void want(struct report *wanted, const char *file, uint64_t line, bool surrounded)
{
    uint64_t before = surrounded ? LINES_BEFORE : SIGNATURE_LINES;
    uint64_t after = surrounded ? LINES_AFTER : 0;
    for (uint64_t at = line > before ? line - before : 1; file && line && at <= line + after && at;
         at++)
        TABLE_ENSURE(wanted->source_lines, KEY((uintptr_t)file, at), .file = file, .line = at);
}

void list_excerpts(struct listing *listing, const struct report *report, struct model *model,
                   const char *directory)
{
    struct report wanted = {.model = model};
    SCOPED_TABLE(const struct source_sum *) lines = {0};
    EACH (sum, report->source_lines)
        TABLE_APPEND(lines, sum);
    TABLE_SORT(lines, row, DOWN((*row)->total));
    for (size_t i = 0; i < lines.count; i++)
        want(&wanted, lines.rows[i]->file, lines.rows[i]->line, i < HOT_LINES);

    SCOPED_TABLE(const struct function_sum *) sums = {0};
    EACH (sum, report->functions)
        TABLE_APPEND(sums, sum);
    TABLE_SORT(sums, row, !(*row)->line, DOWN((*row)->total));
    for (size_t i = 0; i < sums.count; i++) {
        const struct function *function = report_function(report, sums.rows[i]->function);
        want(&wanted, function->file, function->line, i < HOT_FUNCTIONS);
        want(&wanted, sums.rows[i]->file, sums.rows[i]->line, i < HOT_FUNCTIONS);
    }
    sort_source_lines(&wanted);
    listing_make(listing, &wanted, model, &(struct listing_request){directory, SIZE_MAX, 0});
    table_free(&wanted.source_lines);
}
