#include "libmcount/base/pages.h"

#include <sys/mman.h>

#include "libmcount/base/sys.h"

void *mcx_pages_map(size_t size)
{
    return mcx_sys_map(size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, -1);
}

void mcx_pages_unmap(void *pages, size_t size)
{
    MCX_SYS(munmap, pages, size);
}
