// One period of a running process, as rates.
#include <inttypes.h>

#include "tools/common/file.h"
#include "tools/report/text/text.h"
#include "tools/report/text/views.h"

static struct figure rate_figure(uint64_t calls, uint64_t wall_ns)
{
    struct figure figure = {""};
    if (calls == UNCOUNTED || calls == 0 || wall_ns == 0)
        return figure;
    double rate = (double)calls * 1e9 / (double)wall_ns;
    if (rate >= 9.95 && rate < 1e18)
        return count_figure((uint64_t)(rate + 0.5));
    snprintf(figure.text, sizeof figure.text, "%.2g", rate);
    return figure;
}

static void print_top_heading(const struct printer *printer, const struct top *top)
{
    const struct model *model = top->report->model;
    if (top->processes > 1)
        print_styled(printer, STYLE_BOLD, "%s, %zu processes", file_base_name(model->program),
                     top->processes);
    else
        print_styled(printer, STYLE_BOLD, "%s, process %" PRIu64, file_base_name(model->program),
                     top->pid);
    fprintf(printer->out, ": %s CPU %s %s", percent_figure(model->cpu_ns, model->wall_ns).text,
            top->span, duration_figure(model->wall_ns).text);
    if (model->shown != SHOW_CPU)
        fprintf(printer->out, "; shares are of %s", metric_title(model));
    else if (model->overhead > model->cpu_ns / 1000)
        fprintf(printer->out, "; the overhead was %s CPU",
                percent_figure(model->overhead, model->wall_ns).text);
    putc('\n', printer->out);
    if (top->others)
        fprintf(printer->out, "It was one of %zu runs to choose from: --pid names another.\n",
                top->others + 1);
    print_notes(printer, model, "note");
    if (top->status)
        print_line(printer, STYLE_YELLOW, "%s", top->status);
    print_line(printer, STYLE_DIM, "   self   total       calls/s  self/call total/call  function");
}

void write_top(FILE *out, const struct top *top)
{
    const struct report *report = top->report;
    struct printer printer = printer_for(out, report->model);
    printer.colour = top->colour;
    print_top_heading(&printer, top);
    for (size_t i = 0, shown = 0; i < report->functions.count && shown < top->limit; i++) {
        const struct function_sum *sum = &report->functions.rows[i];
        // Fitting each write to the CPU time leaves tiny costs on functions that did not run.
        if ((sum->calls == 0 || sum->calls == UNCOUNTED) && sum->total < report->total / 2000)
            continue;
        shown++;
        struct marks marks = function_marks(report, sum, report->model->shown);
        fprintf(out, "%7s %7s %13s", percent_figure(sum->self, report->total).text,
                percent_figure(sum->total, report->total).text,
                at_least(is_patched(report_function(report, sum->function)),
                         rate_figure(sum->calls, report->model->wall_ns))
                    .text);
        struct figure self = per_call_figure(report, sum, sum->self);
        print_marked(&printer, 10, marks.self && *self.text, self);
        fprintf(out, " %10s  ", per_call_figure(report, sum, sum->total).text);
        print_function(&printer, sum->function);
        putc('\n', out);
    }
}
