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
    table_free(&report->ranks.functions);
    table_free(&report->ranks.list);
    free(report->ranks.paths);
    table_free(&report->ranks.calls);
    table_free(&report->parallel.regions);
    table_free(&report->parallel.members);
    table_free(&report->waits);
    table_free(&report->path_waits);
    table_free(&report->bars);
    table_free(&report->paths);
    table_free(&report->functions);
    table_free(&report->calls);
    table_free(&report->lines);
    table_free(&report->source_lines);
    table_free(&report->addresses);
    table_free(&report->processes);
    table_free(&report->threads);
    table_free(&report->stuck);
    table_free(&report->regions);
}
