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
    free(report->ranks.paths);
    TABLES_FREE(report, paths, bars);
    TABLES_FREE(&report->parallel, regions, members);
    TABLES_FREE(&report->ranks, list, calls);
}
