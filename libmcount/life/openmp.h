// What binding must know of the stand-ins for libgomp and libomp. For standins.c only.
#ifndef MCX_OPENMP_H
#define MCX_OPENMP_H

#include "libmcount/code/imports.h"
#include "libmcount/life/standins.h"

bool mcx_openmp_starts_region(enum mcx_standin entry);

// For a name that has no stand-in: whether it is an entry point that may start a team or wait.
bool mcx_openmp_may_hide_work(const char *name);

// Whether the stand-in can go on to this object's function. One that starts a region needs more of
// the same OpenMP runtime, and takes note of that.
bool mcx_openmp_accept(enum mcx_standin entry, const struct mcx_object *runtime);

// At start-up: records a loss if an OpenMP runtime is linked into this module, and has no imports.
void mcx_openmp_start(void);

#endif
