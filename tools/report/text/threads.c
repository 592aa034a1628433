// The views of threads and of regions.
#include <inttypes.h>

#include "tools/report/text/views.h"

enum { MAX_INDENT = 20, OVERVIEW_FUNCTIONS = 1 };

void print_thread_name(const struct printer *printer, size_t number)
{
    const struct thread *thread = &printer->model->threads.rows[number];
    print_styled(printer, STYLE_BOLD, "  #%zu%s%s", number + 1, *thread->name ? " " : "",
                 thread->name);
    if (thread->threads > 1)
        print_styled(printer, STYLE_DIM, " (%s threads)", count_figure(thread->threads).text);
    else if (thread->tid)
        print_styled(printer, STYLE_DIM, " (id %" PRIu64 ")", thread->tid);
    putc('\n', printer->out);
}

static void print_thread(struct printer *printer, const struct document *document,
                         const struct thread_sum *sum)
{
    const struct report *report = document->report;
    print_total(printer, report, sum->total, false);
    print_thread_name(printer, sum->thread);
    for (size_t i = 0; i < sum->hottest_count && (!is_abridged(document) || i < OVERVIEW_FUNCTIONS);
         i++) {
        print_total(printer, report, sum->hottest[i].self, false);
        fputs("      ", printer->out);
        print_function(printer, sum->hottest[i].function);
        putc('\n', printer->out);
    }
}

void view_threads(struct printer *printer, const struct document *document)
{
    const struct report *report = document->report;
    print_heading(printer, "Threads", "     self       %  thread, and its hottest functions");
    EACH_SHOWN (sum, report->threads, printer, document->limit)
        print_thread(printer, document, sum);
}

void view_regions(struct printer *printer, const struct document *document)
{
    const struct report *report = document->report;
    if (report->regions.count == 0) {
        print_heading(printer, "Regions", "  None. mcountx(3) shows how to mark them.");
        return;
    }
    bool window = report->model->life.window;
    print_heading(printer, "Regions", "    total         count     mean      min      max  region");
    EACH_SHOWN (region, report->regions, printer, document->limit) {
        const struct region_times *times = &region->times;
        fprintf(printer->out, " %8s %13s %8s %8s %8s  %*s", duration_figure(times->total_ns).text,
                count_figure(times->count).text,
                duration_figure(times->count ? times->total_ns / times->count : 0).text,
                window ? "" : duration_figure(times->min_ns).text,
                window ? "" : duration_figure(times->max_ns).text,
                2 * (int)(region->depth < MAX_INDENT ? region->depth : MAX_INDENT), "");
        terminal_put(printer->out, region->name);
        if (times->unclosed)
            print_styled(printer, STYLE_YELLOW, " [%s not ended]",
                         count_figure(times->unclosed).text);
        putc('\n', printer->out);
    }
}
