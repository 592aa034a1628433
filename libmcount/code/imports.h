// Points the loaded objects' calls to other objects somewhere else. Not for hooks or handlers.
#ifndef MCX_IMPORTS_H
#define MCX_IMPORTS_H

#include "libmcount/arch/arch.h"
#include "libmcount/code/dynamic.h"

struct mcx_object {
    const char *file;
    const ElfW(Dyn) * dynamic; // or NULL
    uintptr_t bias;
    struct mcx_range range;
    struct mcx_range sealed; // the pages that the loader makes read-only once it has filled them
};

struct mcx_object mcx_object_from(const struct dl_phdr_info *info);

// Whether the loader has yet to seal the object, and so may be writing to it.
bool mcx_object_is_loading(const struct mcx_object *object);

// False if the import cannot be changed.
bool mcx_import_rebind(const struct mcx_object *object, const struct mcx_import *import,
                       uintptr_t target);

#endif
