// The lock that keeps pausing, resetting and writing apart. It blocks signals too. Usable anywhere
// but in a hook.
#ifndef MCX_LOCK_H
#define MCX_LOCK_H

#include <stdbool.h>

// Finishes any checkpoint that is under way.
// False if this thread has it already, having crashed while it did.
bool mcx_output_lock(void);

// False if any thread has it.
bool mcx_output_try_lock(void);

void mcx_output_unlock(void);

// In a forked child, where its holder may not exist.
void mcx_output_lock_forked(void);

#endif
