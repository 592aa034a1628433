// Finds a function in a loaded object's dynamic symbol table, without dlsym: the runtime stands in
// for dlsym itself, and may be asked before libc has started. Usable anywhere.
#ifndef MCX_DYNAMIC_H
#define MCX_DYNAMIC_H

#include <link.h>
#include <stdint.h>

// The address of the default version of `name`, or 0.
uintptr_t mcx_dynamic_function(const ElfW(Dyn) * dynamic, uintptr_t bias, const char *name);

#endif
