// Names functions from their module's symbols, and finds their carriers in gmon.out.
#ifndef MCX_NAMES_H
#define MCX_NAMES_H

#include "libmcount/output/draft.h"

// False if memory ran out.
bool mcx_name_functions(struct mcx_draft *draft, struct mcx_origin *origin);

#endif
