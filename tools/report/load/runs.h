// Adds up what profiles say of their runs as a whole, and notes whatever qualifies their figures.
#ifndef MCX_REPORT_RUNS_H
#define MCX_REPORT_RUNS_H

#include "tools/common/life.h"
#include "tools/report/load/sources.h"
#include "tools/report/model/model.h"

// Every column that a report adds up, summed over all the profiles.
struct run_sums {
    uint64_t cost;
    uint64_t cost_and_wait;
    uint64_t blocking_calls;
    uint64_t timed_calls;
    uint64_t arc_calls;
    uint64_t path_calls;
    uint64_t region_count;
    uint64_t region_ns;
    uint64_t region_unclosed;
    uint64_t parallel_runs;
    uint64_t parallel_ns;
    uint64_t losses[MCX_LOSS_KINDS];
    size_t lives[LIVES]; // how many profiles were noted as each
    size_t windows;
    bool overflowed;
};

// Fills in the model's processes, and what they all record, from the sources' heads alone.
void add_processes(struct model *model, const struct sources *sources);

// Call this as each source is read. It ends the tool if a sum would overflow.
void add_run(struct model *model, struct run_sums *sums, const struct source *source);

// Call this after the last source.
void note_runs(struct model *model, const struct run_sums *sums);

// ranks.c measures what each rank of a job adds to the model, and so fills in the model's `job`.
struct rank_meter {
    struct model *model;
    size_t ranks;         // 0 unless there are two or more
    TABLE(uint64_t) seen; // for each of the model's paths, its self cost before this rank
};

// The model must have its processes.
void rank_meter_start(struct rank_meter *meter, struct model *model);

// Call this before each profile is imported, and the next after the last profile.
void rank_meter_expect(struct rank_meter *meter, const struct mcx_profile *profile);
void rank_meter_finish(struct rank_meter *meter);

#endif
