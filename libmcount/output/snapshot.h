// Builds the profile model from the threads' records. Needs the recording lock.
#ifndef MCX_SNAPSHOT_H
#define MCX_SNAPSHOT_H

#include "gmon/profile.h"
#include "libmcount/base/arena.h"

// How gprof is to see a function.
struct mcx_fate {
    uint64_t host; // the address of the symbol that gets its time; 0 if its callers do
    uint64_t size; // of that symbol, if it is the function's own; else 0
    enum {
        MCX_CALLS_COUNT,      // as calls to the host
        MCX_CALLS_IF_FOREIGN, // it is the rest of the host, whose first lines may be inlined
        MCX_CALLS_IGNORED,    // it is a piece of the host, such as a parallel loop
    } calls;
};

// The model's modules, as the runtime knows them.
struct mcx_origin {
    const struct mcx_image *module;
    uint64_t overhead; // link-time addresses for gprof's two extra rows; 0 if there is no symbol
    uint64_t outside;
};

// Functions are in order of module and address, and arcs in order of caller.
struct mcx_snapshot {
    struct mcx_arena arena;
    struct mcx_profile profile;
    size_t string_capacity;
    struct mcx_fate *fates;     // by function
    struct mcx_origin *origins; // by module
};

// `ended` says that the program is over, so open regions will stay so. False if memory ran out.
bool mcx_snapshot_take(struct mcx_snapshot *snapshot, bool ended);

// Adds a string to the model. Gives the empty string if memory ran out.
uint64_t mcx_snapshot_string(struct mcx_snapshot *snapshot, const char *text);

#endif
