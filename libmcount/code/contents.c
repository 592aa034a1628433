#include "libmcount/code/contents.h"

#include "gmon/text.h"
#include "libmcount/base/losses.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/sys.h"

enum { PAGE = MCX_SMALLEST_PAGE };

bool mcx_contents_copy(const struct mcx_contents *contents, void *to, uintptr_t from, size_t size)
{
    if (contents->permanent)
        mcx_copy(to, (const void *)from, size);
    return contents->permanent || mcx_sys_peek(to, from, size);
}

// 0 if they cannot be read.
static uint64_t fingerprint_of(struct mcx_range range)
{
    char piece[96];
    uint64_t hash = 0;
    for (uintptr_t at = range.start; at < range.end; at += sizeof piece) {
        size_t size = (size_t)mcx_min(sizeof piece, range.end - at);
        if (!mcx_sys_peek(piece, at, size))
            return 0;
        hash = mcx_mix(hash, mcx_hash_bytes(piece, size));
    }
    return hash | 1;
}

bool mcx_contents_identify(struct mcx_contents *contents, struct mcx_range identity)
{
    contents->identity = identity;
    contents->fingerprint = contents->permanent ? 1 : fingerprint_of(identity);
    return contents->fingerprint;
}

bool mcx_contents_are_loaded(const struct mcx_contents *contents)
{
    return contents->permanent || fingerprint_of(contents->identity) == contents->fingerprint;
}

static size_t page_count(const struct mcx_contents *contents)
{
    return (contents->range.end - contents->range.start + PAGE - 1) / PAGE;
}

static bool provide_copy(struct mcx_contents *contents)
{
    const size_t size = page_count(contents) * (PAGE + 1);
    uint8_t *copy = mcx_pages_map(size);
    if (!copy)
        mcx_lose(MCX_LOSS_MEMORY);
    else if (!MCX_SWAP_IF(contents->copy, NULL, copy))
        mcx_pages_unmap(copy, size);
    return copy;
}

const uint8_t *mcx_contents_at(struct mcx_contents *contents, uintptr_t address, size_t size)
{
    if (!mcx_range_holds(contents->range, address, size) ||
        mcx_contents_skip(contents, address, size))
        return NULL;
    if (contents->permanent)
        return (const uint8_t *)address;
    if (!MCX_LOAD(contents->copy) && !provide_copy(contents))
        return NULL;

    const size_t offset = address - contents->range.start;
    uint8_t *filled = contents->copy + page_count(contents) * PAGE;
    for (size_t page = offset / PAGE; page * PAGE < offset + size; page++) {
        if (MCX_LOAD(filled[page]))
            continue;
        // Checked afterwards, in case the page was already another module's.
        if (!mcx_sys_peek(contents->copy + page * PAGE, contents->range.start + page * PAGE,
                          PAGE) ||
            !mcx_contents_are_loaded(contents))
            return NULL;
        MCX_STORE(filled[page], 1);
    }
    return contents->copy + offset;
}
