// The view of OpenMP regions.
#include <inttypes.h>

#include "tools/report/text/views.h"

static void print_serial(FILE *out, const struct parallel_sums *sums)
{
    fprintf(out, "  Serial: %s, which is %s of the elapsed time and %s of the work.\n",
            duration_figure(sums->serial_ns).text,
            percent_figure(sums->serial_ns, sums->serial_ns + sums->parallel_ns).text,
            percent_figure(sums->serial_ns, sums->serial_ns + sums->work_ns).text);
    double work = (double)sums->serial_ns + (double)sums->work_ns;
    double elapsed = (double)sums->serial_ns + (double)sums->parallel_ns;
    if (elapsed == 0)
        return;
    if (serial_share(sums) > 0.001)
        fprintf(out, "  That allows a speed-up of %.1f over one thread.", 1 / serial_share(sums));
    else
        fputs("  That allows a speed-up of more than 1,000.", out);
    fprintf(out, " This run has %.1f.\n", work / elapsed);
}

static void print_member(FILE *out, const struct member_sum *sum)
{
    const struct seat_times *times = &sum->times;
    fprintf(out, "  %8" PRIu64 " %8s %7s %8s %8s\n", sum->member,
            duration_figure(times->work_ns).text,
            percent_figure(times->work_ns, seat_elapsed(times)).text,
            duration_figure(times->barrier_ns).text, duration_figure(times->lock_ns).text);
}

static void print_region(const struct printer *printer, const struct document *document,
                         const struct parallel_sum *sum)
{
    FILE *out = printer->out;
    uint64_t elapsed = seat_elapsed(&sum->leader);
    putc('\n', out);
    print_styled(printer, STYLE_BOLD, "  %s",
                 printer->model->parallel_regions.rows[sum->region].name);
    fputs(sum->nested ? ", nested\n" : "\n", out);
    if (sum->path != NO_ROW) {
        const struct path_sum *path = &document->report->paths.rows[sum->path];
        print_styled(printer, STYLE_DIM, "    in %s",
                     report_function(document->report, path->function)->name);
        print_callers(printer, document, 1, sum->path);
        fputs(path->parent == NO_ROW ? "\n" : "", out);
    }
    fprintf(out, "    %s run%s, %s elapsed. Perfect balance would save %s (%s).",
            count_figure(sum->leader.runs).text, sum->leader.runs == 1 ? "" : "s",
            duration_figure(elapsed).text, duration_figure(sum->imbalance_ns).text,
            percent_figure(sum->imbalance_ns, elapsed).text);
    if (sum->overhead_ns > elapsed / 20)
        fprintf(out, "\n    Starting and ending the team took %s (%s).",
                duration_figure(sum->overhead_ns).text,
                percent_figure(sum->overhead_ns, elapsed).text);
    putc('\n', out);
    print_line(printer, STYLE_DIM, "    thread     work       %%  barrier     lock");
    for (size_t i = 0; is_shown(printer, i, sum->member_count, document->limit); i++)
        print_member(out, &document->report->parallel.members.rows[sum->first_member + i]);
}

void view_parallel(struct printer *printer, const struct document *document)
{
    const struct parallel_sums *sums = &document->report->parallel;
    if (printer->model->seats.count == 0) {
        print_heading(printer, "Parallel regions",
                      "  None were seen. Unless a note says otherwise, the run was all serial.");
        return;
    }
    print_heading(printer, "Parallel regions", NULL);
    print_serial(printer->out, sums);
    EACH_SHOWN (sum, sums->regions, printer, document->limit)
        print_region(printer, document, sum);
}
