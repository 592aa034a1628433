// Writes folded stacks, as flamegraph.pl reads them: `outer;inner cost`, one path a line.
#include <inttypes.h>
#include <string.h>

#include "tools/report/export/export.h"
#include "tools/report/model/names.h"

// The format has no quoting, and _[i] is its mark of an inlined frame.
static const char *frame_name(const char *text, bool inlined)
{
    char *name = xformat("%s%s", one_line(text), inlined ? "_[i]" : "");
    for (char *at = name; *at; at++) {
        if (*at == ';')
            *at = ':';
        // A last word that is a number would be read as a second cost.
        else if (*at == ' ' && at[1 + strspn(at + 1, " .0123456789")] == '\0')
            *at = '_';
    }
    return intern_and_free(name);
}

static void put_stack(FILE *out, const char *const stack[], size_t depth)
{
    for (size_t i = 0; i <= depth; i++) {
        fputs_unlocked(stack[i], out);
        putc_unlocked(i < depth ? ';' : ' ', out);
    }
}

// With two costs to a line, flamegraph.pl colours each frame by its change.
void write_diff_folded(FILE *out, const struct document *document)
{
    const struct diff *diff = document->diff;
    SCOPED const char **stack = xcalloc(diff->paths.count, sizeof *stack);
    EACH (it, diff->paths) {
        stack[it->depth] = frame_name(it->name, false);
        if (it->self[BEFORE] == 0 && it->self[AFTER] == 0)
            continue;
        put_stack(out, stack, it->depth);
        fprintf(out, "%" PRIu64 " %" PRIu64 "\n", it->self[BEFORE], it->self[AFTER]);
    }
}

void write_folded(FILE *out, const struct document *document)
{
    const struct report *report = document->report;
    SCOPED const char **names = xcalloc(report->functions.count, sizeof *names);
    for (size_t i = 0; i < report->functions.count; i++) {
        const struct function *function =
            report_function(report, report->functions.rows[i].function);
        names[i] = frame_name(function->name, function->kind == FUNCTION_INLINED);
    }

    SCOPED const char **stack = xcalloc(report->paths.count, sizeof *stack);
    EACH (path, report->paths) {
        stack[path->depth] = names[report->rank[path->function]];
        if (path->estimated && document->mark_estimates)
            stack[path->depth] = internf("~%s", stack[path->depth]);
        if (path->self == 0)
            continue;
        put_stack(out, stack, path->depth);
        fprintf(out, "%" PRIu64 "\n", path->self);
    }
}
