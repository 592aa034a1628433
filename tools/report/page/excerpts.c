#include "tools/report/page/excerpts.h"

#include <stdlib.h>
#include <string.h>

#include "tools/common/alloc.h"

// Lines and functions beyond these numbers get only the lines that may hold a signature.
enum { HOT_LINES = 1000, HOT_FUNCTIONS = 4000 };
enum { LINES_BEFORE = 8, LINES_AFTER = 16, SIGNATURE_LINES = 2 };

static void want(struct report *wanted, const char *file, uint64_t line, bool surrounded)
{
    if (!file || !line)
        return;
    uint64_t before = surrounded ? LINES_BEFORE : SIGNATURE_LINES;
    uint64_t after = surrounded ? LINES_AFTER : 0;
    for (uint64_t at = line > before ? line - before : 1; at <= line + after && at != 0; at++)
        TABLE_ENSURE(wanted->source_lines, KEY((uintptr_t)file, at), .file = file, .line = at);
}

static int compare_places(const void *left, const void *right)
{
    const struct source_sum *a = left;
    const struct source_sum *b = right;
    return a->file != b->file ? strcmp(a->file, b->file) : order(a->line, b->line);
}

static int compare_totals(const void *left, const void *right)
{
    const struct source_sum *a = left;
    const struct source_sum *b = right;
    return a->total != b->total ? order(b->total, a->total) : compare_places(a, b);
}

// Sorts the places, and surrounds the costliest.
static void want_all(struct report *wanted, struct table *places, size_t surrounded)
{
    table_sort(places, sizeof(struct source_sum), compare_totals);
    const struct source_sum *rows = places->rows;
    for (size_t i = 0; i < places->count; i++)
        want(wanted, rows[i].file, rows[i].line, i < surrounded);
    table_free(places);
}

void list_excerpts(struct listing *listing, const struct report *report, struct model *model,
                   const char *directory)
{
    TABLE(struct source_sum) sampled = {0};
    for (size_t i = 0; i < report->source_lines.count; i++) {
        const struct source_sum *sum = &report->source_lines.rows[i];
        TABLE_APPEND(sampled, .file = sum->file, .line = sum->line, .total = sum->total);
    }
    TABLE(struct source_sum) starts = {0};

    for (size_t i = 0; i < report->functions.count; i++) {
        const struct function_sum *sum = &report->functions.rows[i];
        const struct function *function = report_function(report, sum->function);
        if (function->line)
            TABLE_APPEND(starts, .file = function->file, .line = function->line,
                         .total = sum->total);
        if (sum->line)
            TABLE_APPEND(starts, .file = sum->file, .line = sum->line, .total = sum->total);
    }

    struct report wanted = {.model = model};
    want_all(&wanted, &sampled.any, HOT_LINES);
    want_all(&wanted, &starts.any, HOT_FUNCTIONS);
    TABLE_SORT(wanted.source_lines, compare_places);
    listing_make(listing, &wanted, model, &(struct listing_request){directory, SIZE_MAX, 0});
    table_free(&wanted.source_lines.any);
}
