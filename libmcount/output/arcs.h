// Adds up the threads' calls into arcs, once the functions have their rows and carriers.
#ifndef MCX_ARCS_H
#define MCX_ARCS_H

#include "libmcount/output/draft.h"

// False if memory ran out.
bool mcx_add_arcs(struct mcx_draft *draft);

#endif
