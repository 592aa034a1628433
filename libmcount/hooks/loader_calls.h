// dlopen and dlsym act for the module that holds their return address, and a tail call to one would
// hand it a stub. The shims put the real address back, but a static link has none, and in a plugin
// of an unprofiled host they come after libc. Usable from hooks.
#ifndef MCX_LOADER_CALLS_H
#define MCX_LOADER_CALLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct mcx_site;

// Set by the shims, if the loader finds them first.
extern bool mcx_shims_in_front;

// Whether the site's function may make such a call unseen, and so must keep its return address.
bool mcx_may_jump_to_loader(const struct mcx_site *site);

// For the ports: whether a jump from the site's function to `target` leaves it, for `size` bytes of
// the same module that can be read.
bool mcx_may_be_plt_entry(const struct mcx_site *site, uintptr_t target, size_t size);

#endif
