// Makes one row of each function that the threads' wanted paths have, and names them. The strings
// and the modules' rows start here too. All of that is kept for the next write, which reads no
// symbols if it has the same functions.
#ifndef MCX_FUNCTION_ROWS_H
#define MCX_FUNCTION_ROWS_H

#include "libmcount/output/draft.h"

// Once the paths have their numbers. False if memory ran out.
bool mcx_add_functions(struct mcx_draft *draft);

#endif
