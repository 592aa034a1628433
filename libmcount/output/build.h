// Builds a draft from the threads' records. Needs the output lock.
#ifndef MCX_BUILD_H
#define MCX_BUILD_H

#include "libmcount/output/draft.h"

// `ended` says that the program is over. False if memory ran out.
bool mcx_draft_build(struct mcx_draft *draft, bool ended);

#endif
