// The pipeline from profiles to figures: load/ reads them into a model/, and sum/ adds that up.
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

#endif
