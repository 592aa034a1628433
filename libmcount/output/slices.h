// Runs a checkpoint a slice at a time, so that it holds no thread up for long. The work has a stack
// of its own, and is put aside where it counts its steps (gmon/pace.h). Any thread may go on with
// it. All but the first need the output lock.
#ifndef MCX_SLICES_H
#define MCX_SLICES_H

#include <stdbool.h>

bool mcx_slices_are_under_way(void);

// Runs one slice: of the work that is under way, or else of `work`. Between slices it must hold
// nothing that the program could notice, so `let_go` is called as each but the last ends.
void mcx_slices_run(void (*work)(void), void (*let_go)(void));

// For the work, before a long step: ends the slice, if the work has needed more than one already.
void mcx_slices_start_anew(void);

// Runs any work that is under way to its end.
void mcx_slices_finish(void);

// In a forked child.
void mcx_slices_forget(void);

#endif
