// The views by function: the flat profile, and callers and callees.

#include "tools/report/text/views.h"

enum { NEIGHBOURS = 10 };

struct figure per_call_figure(const struct report *report, const struct function_sum *sum,
                              uint64_t cost)
{
    uint64_t calls = sum->calls;
    if (calls == UNCOUNTED || calls == 0 || cost == 0 ||
        is_patched(report_function(report, sum->function)))
        return (struct figure){""};
    uint64_t remainder = cost % calls;
    struct figure figure =
        cost_figure(report->model, cost / calls + (remainder >= calls - remainder));
    if (cost < calls)
        snprintf(figure.text, sizeof figure.text, "%.2f%s", (double)cost / (double)calls,
                 model_counts_time(report->model) ? " ns" : "");
    return figure;
}

// The overview is kept narrow.
static bool shows_percentiles(const struct document *document)
{
    return document->views && document->report->model->has_slow_calls;
}

static void print_percentiles(struct printer *printer, const struct report *report, size_t function)
{
    const struct spread *spread = &report->spreads[function];
    bool untimed =
        report_function(report, function)->flags & (MCX_FUNCTION_COUNTED | MCX_FUNCTION_UNTIMED);
    const char *absent = untimed ? "-" : "";
    printer->marked_untimed |= untimed && !spread->p50_ns;
    fprintf(printer->out, " %8s %8s",
            spread->p50_ns ? duration_figure(spread->p50_ns).text : absent,
            spread->p99_ns ? duration_figure(spread->p99_ns).text : absent);
}

void view_flat(struct printer *printer, const struct document *document)
{
    const struct report *report = document->report;
    size_t shown = 0;
    print_heading(
        printer, "Functions",
        internf(
            "     self       %%    total       %%%s         calls  per call%s  slowest  function",
            wait_heading(report), shows_percentiles(document) ? "      p50      p99" : ""));
    for (size_t i = 0; i < report->functions.count && shown < document->limit; i++) {
        const struct function_sum *sum = &report->functions.rows[i];
        if (is_clutter(document, sum->function, sum->self ? sum->total : 0))
            continue;
        shown++;
        struct marks marks = function_marks(report, sum, report->model->shown);
        struct figure each = per_call_figure(report, sum, sum->total);
        print_total(printer, report, sum->self, marks.self);
        print_total(printer, report, sum->total, marks.total);
        print_wait(printer, report, sum->function, sum->wait_self);
        print_calls(printer, sum->function, sum->calls, marks.calls);
        print_marked(printer, 9, *each.text && (marks.total || marks.calls), each);
        if (shows_percentiles(document))
            print_percentiles(printer, report, sum->function);
        fprintf(printer->out, " %8s  ",
                sum->slowest_ns ? duration_figure(sum->slowest_ns).text : "");
        print_function(printer, sum->function);
        putc('\n', printer->out);
    }
    print_rest(printer, shown, report->functions.count);
}

typedef TABLE(struct call_sum) call_list;

static void print_neighbours(struct printer *printer, const struct document *document,
                             const call_list *list, bool callers)
{
    const struct report *report = document->report;
    size_t limit = document->limit == SIZE_MAX ? SIZE_MAX : NEIGHBOURS;
    EACH_SHOWN (call, *list, printer, limit) {
        const struct function_sum *callee = &report->functions.rows[report->rank[call->callee]];
        print_total(printer, report, callers ? call->entering : call->total, call->estimated);
        fprintf(printer->out, " %8s", "");
        print_calls(printer, call->callee, call->calls,
                    function_marks(report, callee, report->model->shown).calls);
        print_styled(printer, STYLE_DIM, callers ? "    from  " : "    calls ");
        print_function(printer, callers ? call->caller : call->callee);
        putc('\n', printer->out);
    }
}

void view_callers(struct printer *printer, const struct document *document)
{
    const struct report *report = document->report;
    const struct selection *selection = report->selection;
    SCOPED_TABLE(struct function_sum) subjects = {0};
    EACH (sum, report->functions)
        if (!selection->focusing || selection->functions[sum->function].focused)
            table_append(&subjects.any, sum, sizeof *sum);
    TABLE_SORT(subjects, row, DOWN(row->total), row->function);

    SCOPED call_list *callers = xcalloc(report->functions.count, sizeof *callers);
    SCOPED call_list *callees = xcalloc(report->functions.count, sizeof *callees);
    EACH (call, report->calls) {
        table_append(&callers[report->rank[call->callee]].any, call, sizeof *call);
        table_append(&callees[report->rank[call->caller]].any, call, sizeof *call);
    }
    print_heading(printer, "Callers and callees",
                  "    total       %     self         calls  function");
    EACH_SHOWN (sum, subjects, printer, document->limit) {
        fputs(sum > subjects.rows ? "\n" : "", printer->out);
        size_t rank = report->rank[sum->function];
        struct marks marks = function_marks(report, sum, report->model->shown);
        // A caller has only the cost that enters the function, so recursion is not counted twice.
        TABLE_SORT(callers[rank], row, DOWN(row->entering), row->caller);
        print_neighbours(printer, document, &callers[rank], true);
        fputs(terminal_style(printer->colour, STYLE_BOLD), printer->out);
        print_total(printer, report, sum->total, marks.total);
        print_self(printer, sum->self, marks.self);
        print_calls(printer, sum->function, sum->calls, marks.calls);
        fputs("  ", printer->out);
        print_function(printer, sum->function);
        fprintf(printer->out, "%s\n", terminal_style(printer->colour, STYLE_PLAIN));
        print_neighbours(printer, document, &callees[rank], false);
    }
    for (size_t i = 0; i < report->functions.count; i++) {
        table_free(&callers[i]);
        table_free(&callees[i]);
    }
}
