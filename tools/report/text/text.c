// A report is a summary, then the views that were asked for, or else an overview.
#include "tools/report/text/text.h"

#include "tools/common/accuracy.h"
#include "tools/common/file.h"
#include "tools/report/text/views.h"

enum { BRIEF_ROWS = 8, BRIEF_STALLS = 3, NEAREST_CALLERS = 6, NOTABLE_STALL_NS = 10000000 };

void print_total(struct printer *printer, const struct report *report, uint64_t cost,
                 bool estimated)
{
    print_self(printer, cost, estimated);
    fprintf(printer->out, " %7s", percent_figure(cost, report->total).text);
}

void print_self(struct printer *printer, uint64_t cost, bool estimated)
{
    print_marked(printer, 8, estimated && cost > 0, cost_figure(printer->model, cost));
}

void print_calls(struct printer *printer, size_t function, uint64_t calls, bool estimated)
{
    const struct model *model = printer->model;
    bool bound = is_patched(&model->functions.rows[function]) ||
                 (model->life.cut_short && calls != UNCOUNTED);
    print_marked(printer, 13, estimated && calls != UNCOUNTED && !bound,
                 at_least(bound, count_figure(calls)));
}

const char *wait_heading(const struct report *report)
{
    bool shown = report->model->shown == SHOW_CPU && is_significant(report->wait, report->total);
    return shown ? "     wait" : "";
}

void print_wait(struct printer *printer, const struct report *report, size_t function, uint64_t ns)
{
    bool split = ns > 0 && function != NO_ROW && report_function(report, function)->wait_split;
    if (*wait_heading(report))
        print_marked(printer, 8, split, duration_figure(ns));
}

void print_callers(const struct printer *printer, const struct document *document, int indent,
                   size_t path)
{
    const struct path_sum *paths = document->report->paths.rows;
    if (path == NO_ROW || paths[path].parent == NO_ROW)
        return;
    fprintf(printer->out, "%*s", indent, "");
    for (size_t shown = 0; paths[path].parent != NO_ROW; shown++) {
        if (shown == NEAREST_CALLERS && document->limit != SIZE_MAX) {
            print_styled(printer, STYLE_DIM, " < %zu more", paths[path].depth);
            break;
        }
        path = paths[path].parent;
        print_styled(printer, STYLE_DIM, "%s %s", shown ? " <" : "from",
                     report_function(document->report, paths[path].function)->name);
    }
    putc('\n', printer->out);
}

static uint64_t threads_shown(const struct report *report)
{
    uint64_t count = 0;
    EACH (sum, report->threads)
        count += report->model->threads.rows[sum->thread].threads;
    return count;
}

static void print_summary(const struct printer *printer, const struct report *report)
{
    const struct model *model = report->model;
    FILE *out = printer->out;
    print_styled(printer, STYLE_BOLD, "%s: %s %s%s", file_base_name(model->program),
                 cost_figure(model, report->total).text, model_counts_time(model) ? "of " : "",
                 metric_title(model));
    if (report->selection->narrowed)
        fprintf(out, " selected, of %s", cost_figure(model, report->unfiltered_total).text);
    if (model->overhead > 0 && report->rank[model->overhead_function] == NO_ROW)
        fprintf(out, ", plus %s of profiling overhead", cost_figure(model, model->overhead).text);
    if (model->runs > 1)
        fprintf(out, "; %s runs", count_figure(model->runs).text);
    else if (model->wall_ns > 0)
        fprintf(out, "; %s elapsed",
                at_least(model->life.cut_short, duration_figure(model->wall_ns)).text);
    if (model->processes.count > model->runs)
        fprintf(out, "; %s processes", count_figure(model->processes.count).text);
    if (threads_shown(report) > model->processes.count)
        fprintf(out, "; %s threads", count_figure(threads_shown(report)).text);
    if (model->life.started_at_ns)
        fprintf(out, "; started %s", time_figure(model->life.started_at_ns, true).text);
    putc('\n', out);
    print_notes(printer, model, "note");
}

// The overview has each view in which the profile has something to show.
static void print_overview(struct printer *printer, const struct document *document)
{
    const struct report *report = document->report;
    struct document brief = *document;
    brief.limit = document->limit == SIZE_MAX ? SIZE_MAX : rows_shown(document, BRIEF_ROWS);
    // A program that has only regions has no functions but the runtime's.
    if (report->model->arcs.count > 0 || report->regions.count == 0) {
        view_flat(printer, document);
        view_tree(printer, document);
    }
    if (report->model->processes.count > report->model->runs && report->model->job.ranks.count == 0)
        view_processes(printer, &brief);
    view_stuck(printer, &brief);
    if (report->threads.count > report->model->processes.count)
        view_threads(printer, &brief);
    if (is_significant(report->wait, report->total))
        view_waits(printer, &brief);
    const struct stall *worst = document->stalls.list.rows;
    if (document->stalls.list.count > 0 && worst->kind == STALL_OUTLIER &&
        worst->excess_ns >= NOTABLE_STALL_NS) {
        struct document briefer = brief;
        briefer.limit = brief.limit == SIZE_MAX ? SIZE_MAX : rows_shown(document, BRIEF_STALLS);
        view_slow(printer, &briefer);
    }
    if (report->regions.count > 0)
        view_regions(printer, document);
    if (report->parallel.regions.count > 0)
        view_parallel(printer, &brief);
    if (report->model->job.ranks.count > 0)
        view_ranks(printer, &brief);
    if (report->lines.count > 0)
        view_lines(printer, &brief);
    if (document->advice.exclusions.count > 0)
        view_advice(printer, &brief);
}

static void print_footnote(const struct printer *printer, const char *text)
{
    putc('\n', printer->out);
    print_line(printer, STYLE_DIM, "%s", text);
}

void write_text(FILE *out, const struct document *document)
{
    static void (*const views[VIEWS])(struct printer *, const struct document *) = {
        [VIEW_FLAT] = view_flat,       [VIEW_TREE] = view_tree,
        [VIEW_CALLERS] = view_callers, [VIEW_THREADS] = view_threads,
        [VIEW_REGIONS] = view_regions, [VIEW_LINES] = view_lines,
        [VIEW_SOURCE] = view_source,   [VIEW_ADDRESSES] = view_addresses,
        [VIEW_ADVICE] = view_advice,   [VIEW_WAITS] = view_waits,
        [VIEW_SLOW] = view_slow,       [VIEW_PARALLEL] = view_parallel,
        [VIEW_RANKS] = view_ranks,     [VIEW_PROCESSES] = view_processes,
    };
    struct printer printer = printer_for(out, document->report->model);
    print_summary(&printer, document->report);
    if (!document->views)
        print_overview(&printer, document);
    for (unsigned view = 0; view < VIEWS; view++)
        if (document->views & 1U << view)
            views[view](&printer, document);
    if (printer.marked_split && printer.model->estimated)
        print_footnote(&printer, "~ An estimate, from call counts.");
    else if (printer.marked_split)
        print_footnote(
            &printer, "~ An estimate: samples divided this time, or calls were too short to time.");
    if (printer.marked_untimed)
        print_footnote(&printer, "- No percentiles, as its calls were counted and not all timed.");
    if (document->footnote)
        print_footnote(&printer, document->footnote);
    if (!document->views && !printer.model->sampled && printer.model->arcs.count > 0)
        print_footnote(&printer,
                       "A run with MCOUNTX_LINES=1 adds lines, inlined and library functions.");
}
