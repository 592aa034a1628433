// Finds the profiles of a run's processes. It reads only the heads of their companions.
#ifndef MCX_TOOLS_FAMILY_H
#define MCX_TOOLS_FAMILY_H

#include "gmon/kin.h"
#include "tools/common/table.h"

// Gives the field `run` of a table's rows the same family, wherever they belong to one run.
#define JOIN_RUNS(table)                                                                           \
    do {                                                                                           \
        SCOPED_TABLE(struct mcx_run *) runs_ = {0};                                                \
        EACH (row_, table)                                                                         \
            TABLE_APPEND(runs_, &row_->run);                                                       \
        mcx_runs_join(runs_.rows, runs_.count);                                                    \
    } while (0)

struct member {
    const char *gmon;
    const char *program;
    struct mcx_run run; // its strings are not kept
};

// One member for each process, in the order in which they started.
struct family {
    struct member *members;
    size_t count;
};

// The run that wrote last, of those whose files have the names that the runtime would give them in
// this directory and environment. If `program` is not NULL, a run that has a program of that name
// comes first. The family is empty if there is none, or if gmon.out is newer and belongs to none.
void family_latest(struct family *family, const char *program);

// Finds among the same files the processes that started at `since_ns` or later. If the process
// `pid` has a profile, only its run counts.
void family_started(struct family *family, uint64_t since_ns, uint64_t pid);

// The run that wrote this profile, among those in its directory. Empty if the file does not say.
void family_of(struct family *family, const char *gmon);

void family_free(struct family *family);

#endif
