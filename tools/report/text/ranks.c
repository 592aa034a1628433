// The view of an MPI job's ranks.
#include <inttypes.h>

#include "tools/report/text/views.h"

static void print_ranks(const struct printer *printer, const struct document *document)
{
    const struct model *model = printer->model;
    const struct rank_sums *sums = &document->report->ranks;
    const bool known = !model->job.unsampled;
    print_heading(printer, "Ranks",
                  known ? "     rank  elapsed     wait  blocked  compute      MPI       %"
                        : "     rank  elapsed     wait  blocked    total");
    EACH_SHOWN (rank, sums->list, printer, document->limit) {
        fprintf(printer->out, " %8" PRIu64 " %8s %8s %8s %8s", rank->number,
                duration_figure(rank->elapsed_ns).text,
                model->has_waits ? duration_figure(rank->wait).text : "",
                model->has_waits ? duration_figure(rank->blocked).text : "",
                cost_figure(model, rank->total - rank->mpi).text);
        if (known)
            fprintf(printer->out, " %8s %7s", cost_figure(model, rank->mpi).text,
                    percent_figure(rank->mpi, rank->total).text);
        putc('\n', printer->out);
    }
    if (known)
        fprintf(printer->out,
                "  Rank %" PRIu64 " is the slowest%s. Perfect balance would save it %s.\n",
                sums->list.rows->number,
                sums->list.rows->blocked > own_time(sums->list.rows) / 2
                    ? ", as it blocks (see --waits)"
                    : "",
                cost_figure(model, sums->saving).text);
    else
        fputs("  Time in MPI cannot be told from computing without MCOUNTX_LINES=1.\n",
              printer->out);
}

static void print_range(const struct printer *printer, struct ranged_cost cost)
{
    const struct model *model = printer->model;
    const struct range *range = cost.range;
    fprintf(printer->out, " %8s %8s %8s %8" PRIu64 "  ", cost_figure(model, range->least).text,
            cost_figure(model, range->sum / model->job.ranks.count).text,
            cost_figure(model, range->greatest).text, range->greatest_rank);
    print_function(printer, cost.function);
    putc('\n', printer->out);
}

static void print_functions(const struct printer *printer, const struct document *document)
{
    const struct report *report = document->report;
    size_t count = 0;
    print_heading(printer, "Self cost across ranks, by difference",
                  "    least     mean greatest  in rank  function");
    EACH (function, report->ranks.functions) {
        struct ranged_cost it = *function;
        if (it.range->sum > 0 && !is_clutter(document, it.function, it.range->sum) &&
            count++ < document->limit)
            print_range(printer, it);
    }
    print_rest(printer, rows_shown(document, count), count);
}

void view_ranks(struct printer *printer, const struct document *document)
{
    const struct rank_sums *sums = &document->report->ranks;
    if (printer->model->job.ranks.count == 0) {
        print_heading(printer, "Ranks",
                      "  None to compare: these are not the profiles of two or more ranks.");
        return;
    }
    print_ranks(printer, document);
    if (sums->calls.count > 0)
        print_heading(printer, "MPI calls", "    least     mean greatest  in rank  call");
    EACH_SHOWN (call, sums->calls, printer, document->limit)
        print_range(printer, *call);
    print_functions(printer, document);
}
