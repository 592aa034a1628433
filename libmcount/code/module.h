// One module: the executable or a library, at one address. It is never freed. Usable from hooks and
// signal handlers.
#ifndef MCX_MODULE_H
#define MCX_MODULE_H

#include <link.h>

#include "gmon/elf.h"
#include "gmon/gprof_view.h"
#include "libmcount/base/sys.h"
#include "libmcount/code/fde.h"

struct mcx_locator;

// Addresses are run-time ones.
struct mcx_module {
    // Constant once other threads can see it.
    struct mcx_range range;
    struct mcx_range code[4]; // its executable segments
    uintptr_t bias;
    const void *dynamic; // its dynamic section, or NULL
    const char *file;
    char build_id[MCX_BUILD_ID_SIZE];
    bool headers_apart; // its first segment is neither code nor writable
    uint32_t number;    // in order of meeting: the executable's is 0
    struct mcx_module *older;
    struct mcx_fde_index unwind;

    struct mcx_contents contents; // contents.c's

    // modules.c's
    struct mcx_range anchor;     // empty if it has none
    struct mcx_locator *locator; // the anchor's, if that can count calls
    struct mcx_watch *watches;
    uint32_t state; // MCX_UNLOADED, under a count that moves on whenever a key comes into use
    bool hooked;

    // Each is worked out once, by the file of that name.
    const struct mcx_exclusions *exclusions;
    const struct mcx_symbol_table *symbol_table;
};

// The kernel leaves gaps between the loader's own segments, and may put a small library there.
static inline bool mcx_module_holds(const struct mcx_module *module, uintptr_t address)
{
    return mcx_range_holds(module->range, address, 1) &&
           !mcx_contents_skip(&module->contents, address, 1);
}

// Fills in a module whose `bias` and `contents.permanent` are set. False if it has gone already.
bool mcx_module_read_segments(struct mcx_module *module, const ElfW(Phdr) * segments, size_t count);

// The executable segment that holds `address`, or an empty range.
struct mcx_range mcx_module_segment(const struct mcx_module *module, uintptr_t address);

// Machine code, or NULL. A module that is `running` has called us, and so is read in place.
const uint8_t *mcx_module_code(struct mcx_module *module, bool running, uintptr_t address,
                               size_t size);

// Where the call before `return_address` goes, if it is a direct one; else 0.
uintptr_t mcx_module_call_target(struct mcx_module *module, bool running, uintptr_t return_address);

// Whether both were loaded from one file, with the same contents.
bool mcx_module_is_same_build(const struct mcx_module *a, const struct mcx_module *b);

// Maps the module's file, if it is still the one that was loaded.
bool mcx_module_open(const struct mcx_module *module, struct mcx_mapping *mapping,
                     struct mcx_elf *elf);

#endif
