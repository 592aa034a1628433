// Puts the runtime in front of the functions in standins.def, by pointing each loaded object's
// imports at stand-ins. A stand-in goes on to the very function that the loader had chosen, or
// would have: an import that leads anywhere else is left alone. Not for hooks or signal handlers.
#ifndef MCX_STANDINS_H
#define MCX_STANDINS_H

#include "libmcount/base/common.h"

enum mcx_standin {
#define MCX_STANDIN(name) MCX_ENTRY_##name,
#include "libmcount/life/standins.def"
    MCX_ENTRIES
};

// Where each stand-in goes on to. It is set before any import leads to that stand-in.
extern uintptr_t mcx_targets[MCX_ENTRIES] MCX_HIDDEN;

// Starts the definition of a stand-in, in which MCX_TARGET(name) is the real function.
#define MCX_DEFINE_STANDIN(type, name, parameters)                                                 \
    type on_##name parameters __asm__("mcx_standin_" #name);                                       \
    type on_##name parameters
#define MCX_TARGET(name) ((__typeof__(&on_##name))mcx_targets[MCX_ENTRY_##name])

// Binds the objects that have been loaded since the last call. `at_rest` says that the loader has
// relocated all of them, as it has when it runs constructors.
void mcx_standins_bind(bool at_rest);

// The program is loading a library that prefers its own dependencies' definitions.
void mcx_standins_expect_deep_binding(void);

#endif
