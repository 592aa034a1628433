// The pipeline from profiles to figures, and the two commands that run it again and again.
#ifndef MCX_REPORT_ANALYSIS_H
#define MCX_REPORT_ANALYSIS_H

#include "tools/common/run.h"
#include "tools/report/options.h"
#include "tools/report/sum/report.h"

struct analysis {
    struct model model;
    struct selection selection;
    struct report report;
};

void analyse(struct analysis *it, const struct load_request *request,
             const struct options *options);
void analysis_free(struct analysis *it);

// Makes the request one for the profiles of a run that has left some.
void request_run(struct load_request *request, const struct run *run);

// --against runs two builds in turns, until it can say whether the later has become slower.
// Prints what it found. Returns false only for a regression, and ends the tool if a run fails.
bool gate(struct options *options);

// --watch shows each period between two writes of a run's processes, until the run ends.
void watch(const struct options *options);

#endif
