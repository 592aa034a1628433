// The part of the model that is particular to parallel programs: OpenMP regions and MPI ranks.
#ifndef MCX_REPORT_MODEL_PARALLEL_H
#define MCX_REPORT_MODEL_PARALLEL_H

#include <stdbool.h>

#include "tools/common/table.h"

struct parallel_region {
    size_t function; // that the compiler made of it, or NO_ROW if that has no hooks
    size_t holder;   // the function whose source it is in, or NO_ROW
    const char *module;
    uint64_t address;
    const char *file; // or NULL
    uint64_t line;
    const char *name;
};

// Elapsed times, as in struct mcx_parallel_row.
struct seat_times {
    uint64_t runs;
    uint64_t work_ns;
    uint64_t barrier_ns;
    uint64_t lock_ns;
    uint64_t longest_ns;
};

// One member's part in the runs of a region that one path started.
struct seat {
    size_t region;
    size_t path; // or NO_ROW
    bool nested;
    uint64_t team;
    uint64_t member;
    struct seat_times times;
};

enum { RANK_GROUPS = 16 };

// One cost across a job's ranks, in a size that does not depend on their number.
struct range {
    uint64_t sum;
    uint64_t least;
    uint64_t greatest;
    uint64_t least_rank;
    uint64_t greatest_rank;
    uint64_t groups[RANK_GROUPS]; // sums over runs of ranks: see rank_group
};

struct rank {
    uint64_t number;
    uint64_t elapsed_ns;
    uint64_t total; // without the overhead
    uint64_t mpi;
    uint64_t wait;    // of its first thread
    uint64_t blocked; // the part of that in which it held itself up, as by sleeping or by reading
};

// What the other ranks may have to wait for.
static inline uint64_t own_time(const struct rank *rank)
{
    return rank->total - rank->mpi + rank->blocked;
}

struct function_ranges {
    struct range self;
    struct range total;
    struct range mpi; // its total where the program called it, if it is an MPI call
};

// A call path, whatever its thread.
struct job_path {
    size_t parent; // or NO_ROW
    size_t function;
    bool outermost; // its function is not among its callers
    bool in_mpi;
    struct range total;
};

// Empty unless there are two ranks or more.
struct job {
    bool unsampled;           // some rank's time in MPI is not known
    TABLE(struct rank) ranks; // in order
    TABLE(struct function_ranges) functions;
    TABLE(struct job_path) paths;
    TABLE(size_t) merged; // for each of the model's paths, its row of `paths`
};

struct model;

// After the functions have their names. With `rename`, a region's code takes the region's name.
void name_parallel_regions(struct model *model, bool rename);

void add_seat_times(struct seat_times *sum, const struct seat_times *times);

static inline uint64_t seat_elapsed(const struct seat_times *times)
{
    return times->work_ns + times->barrier_ns + times->lock_ns;
}

static inline size_t rank_groups(size_t ranks)
{
    return ranks < RANK_GROUPS ? ranks : RANK_GROUPS;
}

// The group of the rank in this position.
static inline size_t rank_group(size_t position, size_t ranks)
{
    return position * rank_groups(ranks) / ranks;
}

// The position of a group's first rank; for the group after the last, the number of ranks.
static inline size_t group_start(size_t group, size_t ranks)
{
    return (group * ranks + rank_groups(ranks) - 1) / rank_groups(ranks);
}

#endif
