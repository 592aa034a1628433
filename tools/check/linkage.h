// What a program's symbols tell of how it was built for profiling.
#ifndef MCX_CHECK_LINKAGE_H
#define MCX_CHECK_LINKAGE_H

#include "tools/common/binary.h"

struct linkage {
    bool opaque;           // static and stripped, so nothing is known
    bool mcountx;          // linked with our runtime, whose anchor brings the next two with it
    bool pg_hooks;         // mcount or its kin
    bool instrument_hooks; // __cyg_profile_func_enter
    bool pg_start_up;      // linked with -pg
    uint64_t overhead;     // the address of the overhead row's symbol, or 0
};

struct linkage linkage_of(const struct binary *program);

#endif
