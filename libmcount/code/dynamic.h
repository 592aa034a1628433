// Reads a loaded object's dynamic tables, without dlsym: the runtime stands in for dlsym itself,
// and may be asked before libc has started. Usable anywhere, on an object that cannot be unloaded
// meanwhile: one that has called us, or any while the loader is running constructors.
#ifndef MCX_DYNAMIC_H
#define MCX_DYNAMIC_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The address of the default version of `name`, or 0.
uintptr_t mcx_dynamic_function(const void *dynamic, uintptr_t bias, const char *name);

// Whether the object names this file as one that it needs.
bool mcx_dynamic_needs(const ElfW(Dyn) * dynamic, uintptr_t bias, const char *file);

// The object's definition that an import with this version would be bound to, or 0. "" stands for
// no version.
#define MCX_DEFAULT_VERSION NULL
#define MCX_CHOSEN_BY_CODE UINTPTR_MAX // the result for an ifunc
uintptr_t mcx_dynamic_binding(const ElfW(Dyn) * dynamic, uintptr_t bias, const char *name,
                              const char *version);

// A word that the loader fills with the address of another object's symbol.
struct mcx_import {
    const char *name;
    size_t symbol;
    uintptr_t *word;
    enum mcx_use {
        MCX_FOR_PLT,     // calls alone go through it, and it may not be bound until the first
        MCX_FOR_ADDRESS, // the object calls by its PLT, so this word gives the symbol's address
        MCX_FOR_ANY,     // the object was built with -fno-plt
    } use;
};

// The version that an import asks for.
const char *mcx_dynamic_version(const ElfW(Dyn) * dynamic, uintptr_t bias, size_t symbol);

typedef void mcx_import_visitor(void *argument, const struct mcx_import *import);

void mcx_dynamic_imports(const ElfW(Dyn) * dynamic, uintptr_t bias, mcx_import_visitor *visit,
                         void *argument);

#endif
