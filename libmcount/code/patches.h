// Takes calls to hooks out of the running program's code, and puts them back. Usable from hooks and
// signal handlers.
#ifndef MCX_PATCHES_H
#define MCX_PATCHES_H

#include "libmcount/base/lock.h"
#include "libmcount/code/functions.h"

extern struct mcx_lock mcx_patches_lock MCX_HIDDEN;

// All of these need that lock. The calling thread must be running the code that is patched, which
// so cannot be unloaded. Each returns false if the instruction is not as expected, or cannot be
// written.

// The call that returns to `pc`.
bool mcx_patch_call(struct mcx_function *function, const struct mcx_module *module, uintptr_t pc,
                    bool for_good);

// The function's jumps to its exit hook, one of which has just been taken on the way to `pc`.
bool mcx_patch_jumps(struct mcx_function *function, struct mcx_module *module, uintptr_t pc);

// Gives their hooks back to the functions that are unhooked, but not for good.
void mcx_patches_undo(void);

#endif
