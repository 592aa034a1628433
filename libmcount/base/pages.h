// The one source of the runtime's memory. Usable anywhere.
#ifndef MCX_PAGES_H
#define MCX_PAGES_H

#include <stddef.h>

// Zeroed, or NULL.
void *mcx_pages_map(size_t size);
void mcx_pages_unmap(void *pages, size_t size);

#endif
