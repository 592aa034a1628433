// Writes folded stacks, as flamegraph.pl reads them: `outer;inner cost`, one path a line.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/alloc.h"
#include "tools/report/formats.h"
#include "tools/report/names.h"

// The format has no quoting, and _[i] is its mark of an inlined frame.
static const char *frame_name(const struct function *function)
{
    char *name =
        xformat("%s%s", one_line(function->name), function->kind == FUNCTION_INLINED ? "_[i]" : "");
    for (char *at = name; *at; at++) {
        if (*at == ';')
            *at = ':';
        // A last word that is a number would be read as a second cost.
        else if (*at == ' ' && at[1 + strspn(at + 1, " .0123456789")] == '\0')
            *at = '_';
    }
    return intern_and_free(name);
}

void write_folded(FILE *out, const struct document *document)
{
    const struct report *report = document->report;
    const char **names = xcalloc(report->functions.count, sizeof *names);
    for (size_t i = 0; i < report->functions.count; i++)
        names[i] = frame_name(report_function(report, report->functions.rows[i].function));

    const char **path = xcalloc(report->nodes.count, sizeof *path);
    for (size_t i = 0; i < report->nodes.count; i++) {
        const struct node *node = &report->nodes.rows[i];
        path[node->depth] = names[report->rank[node->function]];
        if (node->self == 0)
            continue;
        for (size_t depth = 0; depth <= node->depth; depth++) {
            fputs_unlocked(path[depth], out);
            putc_unlocked(depth < node->depth ? ';' : ' ', out);
        }
        fprintf(out, "%" PRIu64 "\n", node->self);
    }
    free(path);
    free(names);
}
