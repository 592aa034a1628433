// Measures what each rank of a job adds to the model, and so fills in the model's `job`.
#ifndef MCX_REPORT_LOAD_RANKS_H
#define MCX_REPORT_LOAD_RANKS_H

#include "tools/report/model/model.h"

struct rank_meter {
    struct model *model;
    size_t ranks;         // 0 unless there are two or more
    TABLE(uint64_t) seen; // for each of the model's paths, its self cost before this rank
};

// The model must have its processes.
void rank_meter_start(struct rank_meter *meter, struct model *model);

// Before each profile is imported.
void rank_meter_expect(struct rank_meter *meter, const struct mcx_profile *profile);

// After the last.
void rank_meter_finish(struct rank_meter *meter);

#endif
