// The anchor is the small object that -lmcountx links into each program and library. It keeps the
// runtime from being dropped, binds the hooks to it, and holds the symbols for gprof's extra rows.
//
// Programs carry it with them, and a port's anchor may count calls itself. So a change to this
// interface, to the hooks' entry or to records/counter_layout.h needs a new soname.
#ifndef MCX_ANCHOR_H
#define MCX_ANCHOR_H

#include "libmcount/track/local.h"

// Its code is mcountx_overhead, mcountx_outside, mcountx_openmp_wait, and then the hooks, up to
// `end`.
MCX_EXPORT void mcountx_anchor_loaded(const char *start, const char *end,
                                      struct mcx_locator *locator);

#endif
