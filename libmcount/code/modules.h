// The modules that the runtime has met, and which of them are loaded. Usable from hooks and signal
// handlers.
#ifndef MCX_MODULES_H
#define MCX_MODULES_H

#include "libmcount/base/key.h"
#include "libmcount/code/module.h"

enum { MCX_UNLOADED = 1 };

extern struct mcx_module *const mcx_executable MCX_HIDDEN;

void mcx_modules_start(void);

// The list of all but the executable, and a number above every module's.
struct mcx_module *mcx_libraries(void);
uint32_t mcx_module_count(void);

// A number that changes when a library is found to have gone.
uint32_t mcx_unloadings(void);

// Whether its keys are retired.
static inline bool mcx_module_is_unloaded(const struct mcx_module *module)
{
    return MCX_LOAD(module->state) & MCX_UNLOADED;
}

// The loaded module that holds `address`, or NULL. The caller must keep it loaded, as by running in
// it.
struct mcx_module *mcx_module_at(uintptr_t address);

// The same for any address. It never takes the loader's lock, even if that means missing a new
// module.
struct mcx_module *mcx_module_at_without_lock(uintptr_t address);

// The same, among those that have called a hook. Quick for any word that is in none.
struct mcx_module *mcx_hooked_module_at(uintptr_t address);

// Copies what may be machine code from any address, if it is mapped.
bool mcx_copy_code(void *to, uintptr_t from, size_t size);

void mcx_module_note_hook(struct mcx_module *module);
void mcx_module_note_anchor(struct mcx_module *module, struct mcx_range code,
                            struct mcx_locator *locator);

// Notices modules that have been unloaded, before others take their addresses.
void mcx_modules_review(void);

// For a key that starts with an address in a module that the caller keeps loaded. Whichever thread
// finds the module gone will retire the key. If the same file is loaded at the same address again,
// the first thread to run in it brings the key back. False if memory ran out.
bool mcx_module_watch(struct mcx_module *module, struct mcx_key *key, uintptr_t address);

#endif
