#include "libmcount/base/pages.h"

#include <sys/mman.h>

#include "gmon/pace.h"
#include "libmcount/base/common.h"
#include "libmcount/base/sys.h"

enum { PIECE = 256 << 10 };

void *mcx_pages_map(size_t size)
{
    return mcx_sys_map(size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, -1);
}

void mcx_pages_unmap(void *pages, size_t size)
{
    if (mcx_pace.look && size > PIECE)
        mcx_pages_discard(pages, size);
    MCX_SYS(munmap, pages, size);
}

static void advise(void *start, size_t size, int advice)
{
    const uintptr_t mask = -(uintptr_t)MCX_ARCH_PAGE_SIZE;
    uintptr_t first = ((uintptr_t)start + MCX_ARCH_PAGE_SIZE - 1) & mask;
    uintptr_t end = ((uintptr_t)start + size) & mask;
    if (first < end)
        MCX_SYS(madvise, first, end - first, advice);
}

// The kernel takes time for each page.
static void advise_in_pieces(void *start, size_t size, int advice)
{
    const uintptr_t end = (uintptr_t)start + size;
    for (uintptr_t at = (uintptr_t)start, next; at < end; at = next) {
        next = mcx_pace.look ? (uintptr_t)mcx_min((at | (PIECE - 1)) + 1, end) : end;
        advise((void *)at, next - at, advice);
        mcx_steps((long)(next - at) / 256);
    }
}

void mcx_pages_prepare(void *start, size_t size)
{
    enum { POPULATE_WRITE = 23 };
    if (size >= (size_t)4 * MCX_ARCH_PAGE_SIZE)
        advise_in_pieces(start, size, POPULATE_WRITE);
}

void mcx_pages_discard(void *start, size_t size)
{
    advise_in_pieces(start, size, MADV_DONTNEED);
}

void mcx_pages_wipe_on_fork(void *pages, size_t size, bool wipe)
{
    enum { WIPE_ON_FORK = 18, KEEP_ON_FORK };
    MCX_SYS(madvise, pages, size, wipe ? WIPE_ON_FORK : KEEP_ON_FORK);
}
