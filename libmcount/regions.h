// Named regions. mcountx.h declares the calls that programs make.
#ifndef MCX_REGIONS_H
#define MCX_REGIONS_H

#include "libmcount/arch/arch.h"
#include "libmcount/thread.h"

// `caller` is the program's function that made the call.
void mcx_region_begin(const char *name, size_t length, const struct mcx_registers *caller);
void mcx_region_end(const struct mcx_registers *caller);

// The thread has ended: whatever it left open stays so.
void mcx_regions_abandon(struct mcx_state *thread);

#endif
