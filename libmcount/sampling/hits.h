// Records samples. For the sampler's signal handler only.
#ifndef MCX_HITS_H
#define MCX_HITS_H

#include "libmcount/arch/arch.h"
#include "libmcount/thread.h"

void mcx_hits_record(struct mcx_state *thread, const struct mcx_registers *registers,
                     uint64_t weight);

#endif
