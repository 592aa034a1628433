// Runs a program through the command given to --launcher.
#ifndef MCX_CHECK_LAUNCH_H
#define MCX_CHECK_LAUNCH_H

#include "tools/common/run.h"

// As run_program. `launcher` is split at blanks, and may be empty. run->program is command[0].
bool launch(struct run *run, const char *launcher, char *const command[], int output,
            struct mcx_error *error);

#endif
