// The anchor is the small object that -lmcountx links into each program and library. It keeps the
// runtime from being dropped, binds the hooks to it, and holds the symbols for gprof's extra rows.
//
// Programs carry it with them, so this interface never changes.
#ifndef MCX_ANCHOR_H
#define MCX_ANCHOR_H

#include "libmcount/base/common.h"

#define MCX_ANCHOR_ROW_SIZE 64

// Its code is mcountx_overhead, then mcountx_outside, then the jumps to the hooks, up to `end`.
MCX_EXPORT void mcountx_anchor_loaded(const char *start, const char *end);

#endif
