// The view of waiting: where threads block, and how much of it was for want of a CPU.
#include "tools/report/text/views.h"

enum { INDENT = 35, STUCK_INDENT = 13 };

static void print_wait_sum(struct printer *printer, const struct document *document,
                           const struct wait_sum *sum)
{
    const struct report *report = document->report;
    print_marked(printer, 8, !sum->call && report_function(report, sum->function)->wait_split,
                 duration_figure(sum->ns));
    fprintf(printer->out, " %7s %13s  ",
            sum->idle ? "" : percent_figure(sum->ns, report->wait).text,
            sum->count ? count_figure(sum->count).text : "");
    print_function(printer, sum->function);
    if (sum->call)
        print_styled(printer, STYLE_CYAN, " in %s", sum->call);
    putc('\n', printer->out);
    if (is_abridged(document) || sum->path == NO_ROW)
        return;
    if (sum->path_ns == sum->ns) {
        print_callers(printer, document, INDENT, sum->path);
        return;
    }
    print_styled(printer, STYLE_DIM, "%*s%s of it", INDENT, "",
                 percent_figure(sum->path_ns, sum->ns).text);
    if (report->paths.rows[sum->path].parent == NO_ROW)
        fputs(" with no caller\n", printer->out);
    print_callers(printer, document, 1, sum->path);
}

static void print_waits(struct printer *printer, const struct document *document, bool idle)
{
    const struct report *report = document->report;
    size_t count = 0;
    EACH (it, report->waits) {
        if (it->idle != idle)
            continue;
        if (count == 0)
            print_heading(
                printer,
                idle ? "Set apart: pool threads and helpers waiting for work (--idle counts them)"
                     : "Waiting",
                "     wait       %         times  function, and the call that blocked");
        if (count++ < document->limit)
            print_wait_sum(printer, document, it);
    }
    if (count == 0 && !idle)
        print_heading(printer, "Waiting", "  None.");
    print_rest(printer, rows_shown(document, count), count);
}

static void print_waiters(const struct printer *printer, const struct document *document)
{
    const struct report *report = document->report;
    const struct thread *threads = report->model->threads.rows;
    SCOPED_TABLE(size_t) waiters = {0};
    EACH (sum, report->threads)
        TABLE_APPEND(waiters, sum->thread);
    TABLE_SORT(waiters, row, DOWN(threads[*row].wait - threads[*row].idle), *row);
    print_heading(printer, "Whole threads",
                  "  running     wait  blocked    ready     idle  thread");
    EACH_SHOWN (index, waiters, printer, document->limit) {
        const struct thread *it = &threads[*index];
        fprintf(printer->out, " %8s %8s %8s %8s %8s", duration_figure(it->cost).text,
                duration_figure(it->wait).text,
                it->ready_known ? duration_figure(it->wait - it->ready_ns).text : "?",
                it->ready_known ? duration_figure(it->ready_ns).text : "?",
                it->idle ? duration_figure(it->idle).text : "");
        print_thread_name(printer, *index);
    }
}

void view_stuck(struct printer *printer, const struct document *document)
{
    const struct report *report = document->report;
    if (report->stuck.count > 0)
        print_heading(printer, report->model->life.running ? "Blocked now" : "Blocked at the end",
                      "   so far  function, and the call that blocked");
    EACH_SHOWN (index, report->stuck, printer, document->limit) {
        const struct thread *it = &report->model->threads.rows[*index];
        bool inside = it->stuck_path != NO_ROW;
        fprintf(printer->out, " %8s  ", duration_figure(it->stuck_ns).text);
        print_function(printer, inside ? report->model->paths.rows[it->stuck_path].function
                                       : report->model->outside_function);
        if (it->stuck_call)
            print_styled(printer, STYLE_CYAN, " in %s", it->stuck_call);
        print_thread_name(printer, *index);
        print_callers(printer, document, STUCK_INDENT,
                      inside ? report->sum_of[it->stuck_path] : NO_ROW);
    }
}

void view_waits(struct printer *printer, const struct document *document)
{
    print_waits(printer, document, false);
    print_waits(printer, document, true);
    if (!document->views)
        return;
    view_stuck(printer, document);
    print_waiters(printer, document);
}
