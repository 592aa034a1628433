// Reading a loaded module's code and tables. Another thread may unload a library at any moment, so
// such a one is read through a copy, which the kernel fills a page at a time. Usable anywhere.
#ifndef MCX_CONTENTS_H
#define MCX_CONTENTS_H

#include "libmcount/arch/arch.h"
#include "libmcount/base/common.h"

struct mcx_contents {
    struct mcx_range range;    // what was loaded from its file
    struct mcx_range holes[4]; // unmapped pages between its segments
    struct mcx_range identity; // bytes that tell it from another module at the same address
    uint64_t fingerprint;      // of those
    bool permanent;
    uint8_t *copy; // NULL until it is wanted; a byte for each page follows, set once that is filled
};

// Whether any of those bytes lie between its segments.
static inline bool mcx_contents_skip(const struct mcx_contents *contents, uintptr_t address,
                                     size_t size)
{
    for (size_t i = 0; i < MCX_COUNT_OF(contents->holes) && contents->holes[i].end; i++)
        if (address < contents->holes[i].end && address + size > contents->holes[i].start)
            return true;
    return false;
}

// Notes what is at `identity` now. False if it cannot be read.
bool mcx_contents_identify(struct mcx_contents *contents, struct mcx_range identity);

// Whether the module was still there a moment ago.
bool mcx_contents_are_loaded(const struct mcx_contents *contents);

// Where those bytes can be read for good. NULL if they are not the module's, or if it has gone.
const uint8_t *mcx_contents_at(struct mcx_contents *contents, uintptr_t address, size_t size);

// The address that a result of mcx_contents_at stands for.
static inline uintptr_t mcx_contents_address(const struct mcx_contents *contents,
                                             const uint8_t *bytes)
{
    return contents->permanent ? (uintptr_t)bytes
                               : contents->range.start + (uintptr_t)(bytes - contents->copy);
}

// Copies a few bytes from anywhere in the module, or from what the loader keeps of it.
bool mcx_contents_copy(const struct mcx_contents *contents, void *to, uintptr_t from, size_t size);

#endif
