// The view of slow calls.
#include <inttypes.h>

#include "tools/report/text/views.h"

enum { EACH_FUNCTION = 3, PART_ONE_IN = 20, MOST_PARTS = 8, LESSER_ROWS = 5, INDENT = 41 };

static const char *const titles[STALL_KINDS] = {
    [STALL_OUTLIER] = "Slow calls",
    [STALL_LONE] = "Long calls of functions that have no usual time",
    [STALL_RESTING] = "Long waits for events or work",
};

static void print_times(struct printer *printer, bool estimated, uint64_t ns, uint64_t wait_ns)
{
    print_marked(printer, 8, estimated, duration_figure(ns));
    fprintf(printer->out, " %8s", printer->model->has_waits ? duration_figure(wait_ns).text : "");
}

static void print_parts(struct printer *printer, const struct document *document, size_t slice)
{
    size_t count;
    SCOPED struct stall_part *parts =
        stall_parts(document->report, &document->calls, slice, &count);
    uint64_t least = document->calls.slices.rows[slice].episode->duration_ns / PART_ONE_IN;
    for (size_t i = 0, shown = 0; i < count; i++) {
        const struct stall_part *part = &parts[i];
        // A call whose time is nearly all in one callee is left out once the rows run short.
        bool passes = i + 1 < count && parts[i + 1].parent == i &&
                      part->duration_ns - parts[i + 1].duration_ns < least;
        if (part->duration_ns < least || (shown >= MOST_PARTS && passes))
            continue;
        shown++;
        print_times(printer, false, part->duration_ns, part->wait_ns);
        fprintf(printer->out, "%*s",
                INDENT - 18 + 2 * (int)(part->depth < MOST_PARTS ? part->depth : MOST_PARTS), "");
        print_styled(printer, STYLE_DIM, "calls ");
        print_function(printer, part->function);
        if (part->calls > 1)
            print_styled(printer, STYLE_DIM, " (%s times)", count_figure(part->calls).text);
        putc('\n', printer->out);
    }
}

static void print_stall(struct printer *printer, const struct document *document,
                        const struct stall *stall)
{
    const struct report *report = document->report;
    const struct slice *slice = &document->calls.slices.rows[stall->slice];
    const struct episode *call = slice->episode;
    print_times(printer, call->flags & MCX_SLOW_ESTIMATED, call->duration_ns, call->wait_ns);
    fprintf(printer->out, " %8s %7.3f s  ",
            stall->usual_ns ? duration_figure(stall->usual_ns).text : "",
            (double)call->start_ns / 1e9);
    fputs(terminal_style(printer->colour, STYLE_BOLD), printer->out);
    print_function(printer, slice_function(report, slice));
    fputs(terminal_style(printer->colour, STYLE_PLAIN), printer->out);
    if (slice->call)
        print_styled(printer, STYLE_PLAIN, ", which blocks in %s", slice->call);
    const struct process *process = &report->model->processes.rows[call->process];
    if (process->epoch_ns)
        print_styled(printer, STYLE_DIM, " at %s",
                     time_figure(process->epoch_ns + call->start_ns, false).text);
    if (report->model->processes.count > 1)
        print_styled(printer, STYLE_DIM, " (pid %" PRIu64 ")", process->pid);
    if (report->model->threads.count > report->model->processes.count)
        print_styled(printer, STYLE_DIM, " (#%zu %s)", call->thread + 1,
                     report->model->threads.rows[call->thread].name);
    if (call->flags & MCX_SLOW_OPEN)
        print_styled(printer, STYLE_YELLOW, " [not ended]");
    if (call->flags & MCX_SLOW_CUT)
        print_styled(printer, STYLE_YELLOW, " [only its profiled part]");
    putc('\n', printer->out);
    print_callers(printer, document, INDENT, report->sum_of[call->subject]);
    print_parts(printer, document, stall->slice);
}

// Unless all are asked for, one function's stalls do not crowd out the others'.
static void print_kind(struct printer *printer, const struct document *document,
                       enum stall_kind kind, size_t limit)
{
    const struct report *report = document->report;
    bool varied = limit != SIZE_MAX && !report->selection->focusing;
    SCOPED size_t *seen = xcalloc(report->model->functions.count, sizeof *seen);
    size_t count = 0;
    size_t shown = 0;
    EACH (stall, document->stalls.list) {
        if (stall->kind != kind)
            continue;
        if (count++ == 0)
            print_heading(printer, titles[kind], "  elapsed     wait    usual   started  function");
        size_t function = slice_function(report, &document->calls.slices.rows[stall->slice]);
        if (shown < limit && (!varied || seen[function]++ < EACH_FUNCTION)) {
            print_stall(printer, document, stall);
            shown++;
        }
    }
    if (count == 0 && kind == STALL_OUTLIER)
        print_heading(printer, titles[kind],
                      "  None took twice as long as its function's usual call.");
    print_rest(printer, shown, count);
}

void view_slow(struct printer *printer, const struct document *document)
{
    size_t lesser = document->limit == SIZE_MAX ? SIZE_MAX : rows_shown(document, LESSER_ROWS);
    print_kind(printer, document, STALL_OUTLIER, document->limit);
    if (!document->views)
        return;
    print_kind(printer, document, STALL_LONE, lesser);
    print_kind(printer, document, STALL_RESTING, lesser);
}
