#include "tools/report/sum/report.h"

#include <stdlib.h>

void report_build(struct report *report, const struct model *model,
                  const struct selection *selection)
{
    *report = (struct report){.model = model, .selection = selection};
    sum_tree(report);
    sum_functions(report);
    sum_calls(report);
    sum_lines(report);
    sum_threads(report);
    sum_regions(report);
    sum_waits(report);
    sum_spreads(report);
    sum_parallel(report);
    sum_ranks(report);
}

void report_free(struct report *report)
{
    free(report->sum_of);
    free(report->rank);
    free(report->spreads);
    table_free(&report->ranks.functions.any);
    table_free(&report->ranks.list.any);
    free(report->ranks.paths);
    table_free(&report->ranks.calls.any);
    table_free(&report->parallel.regions.any);
    table_free(&report->parallel.members.any);
    table_free(&report->waits.any);
    table_free(&report->bars.any);
    table_free(&report->paths.any);
    table_free(&report->functions.any);
    table_free(&report->calls.any);
    table_free(&report->lines.any);
    table_free(&report->source_lines.any);
    table_free(&report->addresses.any);
    table_free(&report->processes.any);
    table_free(&report->threads.any);
    table_free(&report->stuck.any);
    table_free(&report->regions.any);
}
