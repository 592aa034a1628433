// MCOUNTX_EXCLUDE. Usable from hooks.
#ifndef MCX_EXCLUSIONS_H
#define MCX_EXCLUSIONS_H

#include <stdbool.h>
#include <stdint.h>

struct mcx_image;

// Whether the function that holds `address` has a symbol that matches a pattern.
bool mcx_is_excluded(struct mcx_image *module, uintptr_t address);

// Whether the first `length` bytes of `name` match one of the comma-separated patterns, in which
// * stands for any text and ? for any byte.
bool mcx_patterns_match(const char *patterns, const char *name, uintptr_t length);

#endif
