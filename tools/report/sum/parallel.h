// The part of a report that is particular to parallel programs.
#ifndef MCX_REPORT_SUM_PARALLEL_H
#define MCX_REPORT_SUM_PARALLEL_H

#include "tools/report/model/model.h"

struct member_sum {
    size_t region; // the model's
    uint64_t member;
    struct seat_times times;
};

struct parallel_sum {
    size_t region; // the model's
    size_t path;   // the report's path that started most of it, or NO_ROW
    bool nested;
    struct seat_times leader; // so its runs, and their elapsed time
    uint64_t imbalance_ns;    // what perfect balance would save
    uint64_t overhead_ns;     // after the slowest member's time: starting and ending the team
    size_t first_member;
    size_t member_count;
};

struct parallel_sums {
    // These three are of the whole run, whatever the filter.
    uint64_t serial_ns;
    uint64_t parallel_ns;
    uint64_t work_ns;
    TABLE(struct parallel_sum) regions; // longest first
    TABLE(struct member_sum) members;   // each region's in order
};

// The part of what one thread would have to do that is in no region.
static inline double serial_share(const struct parallel_sums *sums)
{
    return (double)sums->serial_ns / ((double)sums->serial_ns + (double)sums->work_ns);
}

struct ranged_cost {
    size_t function;
    const struct range *range;
};

// Ranks are measured before anything is selected. So a function or path has a row of the job only
// if the report has left its cost as it was.
struct rank_sums {
    uint64_t saving;         // what perfect balance would save the slowest rank
    size_t *paths;           // for each of the report's paths, a row of the job's paths, or NO_ROW
    TABLE(struct rank) list; // the slowest first, unless the job is `unsampled`
    TABLE(struct ranged_cost) functions; // by how far apart their self costs are
    TABLE(struct ranged_cost) calls;     // of MPI, costliest first
};

#endif
