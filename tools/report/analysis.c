#include "tools/report/analysis.h"

#include <elf.h>

#include "tools/report/model/idle.h"
#include "tools/report/model/metric.h"
#include "tools/report/output.h"

void analyse(struct analysis *it, const struct load_request *request, const struct options *options)
{
    load_model(&it->model, request);
    // Whoever names a thread wants to see it, idle or not.
    if (!options->keep_idle && options->filter.threads.list.count == 0)
        find_idle(&it->model);
    show_metric(&it->model, options->metric);
    name_functions(&it->model, options->names);
    name_parallel_regions(&it->model, options->names == NAMES_SHORT);
    selection_make(&it->selection, &it->model, &options->filter);
    report_build(&it->report, &it->model, &it->selection);
}

void analysis_free(struct analysis *it)
{
    report_free(&it->report);
    selection_free(&it->selection);
    model_free(&it->model);
}

void request_run(struct load_request *request, const struct run *run)
{
    request->one_run = true;
    for (size_t i = 0; i < run->family.count; i++)
        TABLE_APPEND(request->gmons, run->family.members[i].gmon);
    if (run->family.count > 0)
        return;
    // glibc's profile does not name its program. The command may be a script that ran it.
    TABLE_APPEND(request->gmons, run->gmon_path);
    if (file_starts_with(run->program, ELFMAG))
        request->program = run->program;
}
