// Takes one sample. For the sampler's signal handler only.
#ifndef MCX_TAKE_H
#define MCX_TAKE_H

#include "libmcount/track/unwind.h"

void mcx_take_sample(struct mcx_thread *thread, const struct mcx_registers *registers,
                     uint64_t weight);

#endif
