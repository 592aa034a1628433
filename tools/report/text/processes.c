// The view of a run's processes.
#include <inttypes.h>

#include "tools/common/terminal.h"
#include "tools/report/text/views.h"

enum { BRIEF_TITLE = 60 };

static void print_process(const struct printer *printer, const struct document *document,
                          const struct process *it, uint64_t whole)
{
    const struct model *model = printer->model;
    fprintf(printer->out, " %8s %7s %8s %8s %7.3f s %8" PRIu64 "  ",
            (model_counts_time(model) ? duration_figure(it->total) : count_figure(it->total)).text,
            percent_figure(it->total, whole).text,
            model->has_waits ? duration_figure(it->wait).text : "",
            duration_figure(it->wall_ns).text, (double)it->start_ns / 1e9, it->pid);
    if (it->rank)
        print_styled(printer, STYLE_BOLD, "rank %" PRIu64 ": ", it->rank - 1);
    print_styled(printer, STYLE_BOLD, "%.*s", is_abridged(document) ? BRIEF_TITLE : -1, it->title);
    if (it->hottest != NO_ROW)
        print_styled(printer, STYLE_DIM, "  (%s)", model->functions.rows[it->hottest].name);
    putc('\n', printer->out);
}

void view_processes(struct printer *printer, const struct document *document)
{
    const struct report *report = document->report;
    const struct process *all = report->model->processes.rows;
    uint64_t whole = 0;
    size_t busy = 0;
    for (size_t i = 0; i < report->processes.count; i++) {
        whole += all[i].total;
        busy += !all[i].helper;
    }
    for (size_t first = 0, count = busy; count > 0;
         first += count, count = report->processes.count - first) {
        print_heading(
            printer, first ? "Set apart: idle helpers" : "Processes",
            "    total       %     wait  elapsed   started      pid  process (hottest function)");
        for (size_t i = 0; is_shown(printer, i, count, document->limit); i++)
            print_process(printer, document, &all[report->processes.rows[first + i]], whole);
    }
}
