// Writes a profile's files, so that none is ever seen half done. Needs the output lock.
#ifndef MCX_FILES_H
#define MCX_FILES_H

#include "libmcount/output/draft.h"

// Returns 0, or an errno value after saying what went wrong. A failure that a checkpoint has told
// of is not told again.
int mcx_files_write(struct mcx_draft *draft);

// Closes the file that is being written, which is opened again when there is more to write.
void mcx_files_let_go(void);

// In a forked child.
void mcx_files_forget(void);

#endif
