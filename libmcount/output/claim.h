// Finds the name that is this process's to write, so that runs which overlap never replace each
// other's files. Needs the output lock.
//
// A companion says whose the name is, and whether that process is still there. While a new one is
// being written, its temporary file does: only one process can create that, on any file system. No
// lock or descriptor is held between writes.
#ifndef MCX_CLAIM_H
#define MCX_CLAIM_H

#include "libmcount/output/naming.h"

// Fills in the name of the executable's file, and creates its companion's temporary file. Returns
// that file's descriptor, or a negative errno value.
//
// The plain name goes to the run that started first, and after an exec to the latest program: any
// other that has ended is moved out of its way.
int mcx_claim(char name[PATH_MAX], const struct mcx_run *run, enum mcx_directory directory);

// Marks the profile that the run is going to replace, in case it is killed before it can.
void mcx_claim_announce(const struct mcx_run *run);

// Whether the companion of `name` is from the process that wrote `run`. If so, sets these flags in
// it, which needs no room on the disk.
bool mcx_claim_mark_own(const char *name, const struct mcx_run *run, uint64_t flags);

// Starts again from the first choice of name.
void mcx_claim_forget(void);

#endif
