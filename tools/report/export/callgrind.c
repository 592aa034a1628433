// Writes the format of valgrind's callgrind, for KCachegrind, callgrind_annotate and gprof2dot.
#include <inttypes.h>

#include "tools/report/export/export.h"
#include "tools/report/model/metric.h"
#include "tools/report/model/names.h"

enum name_space { OBJECTS, FILES, FUNCTIONS };

struct callgrind {
    FILE *out;
    const struct report *report;
    TABLE(char) names; // those that have been spelt out, and now go by number
};

// Readers go by the number, so `owner` keeps apart the functions that share a name.
static void put_name(struct callgrind *c, const char *field, enum name_space space,
                     const char *name, const struct function *owner)
{
    size_t known = c->names.count;
    size_t row = TABLE_ENSURE(c->names, KEY(space, (uintptr_t)name, (uintptr_t)owner), 0);
    fprintf(c->out, "%s=(%zu)", field, row + 1);
    if (row == known)
        fprintf(c->out, " %s%s%s", name ? one_line(name) : "???",
                owner && owner->kind == FUNCTION_INLINED ? " [inlined]" : "",
                owner && is_patched(owner) ? " [patched]" : "");
    putc('\n', c->out);
}

static const struct function *put_function(struct callgrind *c, size_t index, bool callee)
{
    const struct function *function = report_function(c->report, index);
    put_name(c, callee ? "cob" : "ob", OBJECTS, function->module, NULL);
    put_name(c, callee ? "cfi" : "fl", FILES, function->file, NULL);
    put_name(c, callee ? "cfn" : "fn", FUNCTIONS, function->name, function);
    return function;
}

static void put_self_costs(struct callgrind *c)
{
    const struct report *report = c->report;
    SCOPED uint64_t *placed = xcalloc(report->functions.count, sizeof *placed);
    EACH (line, report->lines) {
        if (put_function(c, line->function, false)->file != line->file)
            put_name(c, "fi", FILES, line->file, NULL);
        fprintf(c->out, "%" PRIu64 " %" PRIu64 "\n\n", line->line, line->own);
        placed[report->rank[line->function]] += line->own;
    }
    for (size_t i = 0; i < report->functions.count; i++) {
        const struct function_sum *sum = &report->functions.rows[i];
        const struct function *function = put_function(c, sum->function, false);
        fprintf(c->out, "%" PRIu64 " %" PRIu64 "\n\n", function->line, sum->self - placed[i]);
    }
}

// Readers add up the calls into a function for its inclusive cost, so a call that is made while its
// callee is already running must cost nothing.
static void put_call(struct callgrind *c, const struct call_sum *call)
{
    if (call->estimated)
        fputs("# estimated\n", c->out);
    const struct function *caller = put_function(c, call->caller, false);
    const struct function *callee = put_function(c, call->callee, true);
    // After a count of 0, readers would take the cost for the caller's own.
    uint64_t calls = call->calls == UNCOUNTED || call->calls == 0 ? 1 : call->calls;
    fprintf(c->out, "calls=%" PRIu64 " %" PRIu64 "\n%" PRIu64 " %" PRIu64 "\n\n", calls,
            callee->line, caller->line, call->entering);
}

// Readers would miss the cost of a root that is also called, so it gets a made-up caller.
static void put_roots(struct callgrind *c)
{
    const struct report *report = c->report;
    SCOPED bool *called = xcalloc(report->functions.count, sizeof *called);
    EACH (call, report->calls)
        called[report->rank[call->callee]] = true;
    EACH (path, report->paths) {
        if (path->parent != NO_ROW || !called[report->rank[path->function]])
            continue;
        put_name(c, "ob", OBJECTS, report->model->program, NULL);
        put_name(c, "fl", FILES, NULL, NULL);
        put_name(c, "fn", FUNCTIONS, "<spontaneous>", NULL);
        const struct function *callee = put_function(c, path->function, true);
        fprintf(c->out, "calls=%" PRIu64 " %" PRIu64 "\n0 %" PRIu64 "\n\n",
                path->calls == UNCOUNTED ? 1 : path->calls, callee->line, path->total);
    }
}

// The format has no mark for a cost, but readers show these lines.
static void describe_estimates(FILE *out, const struct report *report)
{
    size_t count = 0;
    EACH (call, report->calls)
        count += call->estimated;
    if (count)
        fprintf(out, "desc: Estimated: the costs of %zu of %zu arcs, marked in this file\n", count,
                report->calls.count);
}

void write_callgrind(FILE *out, const struct document *document)
{
    const struct report *report = document->report;
    const struct model *model = report->model;
    fprintf(out, "# callgrind format\nversion: 1\ncreator: mcountx-report " PACKAGE_VERSION "\n");
    fprintf(out, "cmd: %s\n", one_line(model->program));
    EACH (note, model->notes)
        fprintf(out, "desc: Note: %s\n", one_line(*note));
    describe_estimates(out, report);
    fputs("positions: line\n", out);
    fprintf(out, "events: %s%s\n", metric_name(model), model_counts_time(model) ? "_ns" : "");
    fprintf(out, "summary: %" PRIu64 "\n\n", report->total);

    struct callgrind c = {.out = out, .report = report};
    put_self_costs(&c);
    EACH (call, report->calls)
        put_call(&c, call);
    put_roots(&c);
    table_free(&c.names);
}
