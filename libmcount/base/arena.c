#include "libmcount/base/arena.h"

#include "gmon/text.h"
#include "libmcount/base/losses.h"
#include "libmcount/base/pages.h"

enum { ALIGNMENT = 16, CACHE_LINE = 64 };
enum { FIRST_CHUNK = 32 << 10, LARGE_CHUNK = 512 << 10, LARGEST_CHUNK = 16 << 20 };

struct mcx_chunk {
    struct mcx_chunk *older;
    size_t size;
    size_t used;
} __attribute__((aligned(CACHE_LINE)));

static void *take_from(struct mcx_chunk *chunk, size_t size)
{
    const size_t alignment = size % CACHE_LINE ? ALIGNMENT : CACHE_LINE;
    while (chunk) {
        size_t used = MCX_LOAD(chunk->used);
        size_t start = (used + alignment - 1) & -alignment;
        if (start > chunk->size || size > chunk->size - start)
            break;
        if (MCX_SWAP_IF(chunk->used, used, start + size))
            return (char *)chunk + start;
    }
    return NULL;
}

static void *take_from_new_chunk(struct mcx_arena *arena, size_t size)
{
    const struct mcx_chunk *newest = MCX_LOAD(arena->newest);
    size_t used = sizeof *newest + size;
    size_t chunk_size = (size_t)mcx_max(
        used, newest ? mcx_min(2 * (uint64_t)newest->size, LARGEST_CHUNK) : FIRST_CHUNK);
    struct mcx_chunk *chunk = mcx_pages_map(chunk_size);
    if (!chunk)
        return NULL;
    chunk->size = chunk_size;
    chunk->used = used;
    MCX_PUSH(arena->newest, chunk);
    return chunk + 1;
}

void *mcx_arena_take_array(struct mcx_arena *arena, size_t count, size_t size)
{
    void *memory = NULL;
    if (!__builtin_mul_overflow(count, size, &size) && size < SIZE_MAX / 2) {
        memory = take_from(MCX_LOAD(arena->newest), size);
        if (!memory)
            memory = take_from_new_chunk(arena, size);
        if (!memory)
            memory = take_from(arena->spare, size);
    }
    if (!memory)
        mcx_lose(MCX_LOSS_MEMORY);
    return memory;
}

void *mcx_arena_take_to_fill(struct mcx_arena *arena, size_t count, size_t size)
{
    void *memory = mcx_arena_take_array(arena, count, size);
    if (memory)
        mcx_pages_prepare(memory, count * size);
    return memory;
}

void *mcx_arena_take(struct mcx_arena *arena, size_t size)
{
    return mcx_arena_take_array(arena, 1, size);
}

char *mcx_arena_copy(struct mcx_arena *arena, const char *text, size_t length)
{
    char *copy = mcx_arena_take(arena, length + 1);
    if (copy)
        mcx_copy(copy, text, length);
    return copy;
}

void mcx_arena_lend(struct mcx_arena *arena, void *memory, size_t size)
{
    arena->spare = memory;
    for (size_t i = arena->spare->used; i > 0; i--)
        ((char *)memory)[i - 1] = 0;
    *arena->spare = (struct mcx_chunk){NULL, size, sizeof(struct mcx_chunk)};
}

bool mcx_arena_has_used_spare(const struct mcx_arena *arena)
{
    return arena->spare && arena->spare->used > sizeof *arena->spare;
}

void mcx_arena_release(struct mcx_arena arena)
{
    for (struct mcx_chunk *chunk = arena.newest, *older; chunk; chunk = older) {
        older = chunk->older;
        mcx_pages_unmap(chunk, chunk->size);
    }
}

bool mcx_arena_is_large(const struct mcx_arena *arena)
{
    const struct mcx_chunk *newest = MCX_LOAD(arena->newest);
    return newest && newest->size >= LARGE_CHUNK;
}

void mcx_arena_wipe_on_fork(const struct mcx_arena *arena, bool wipe)
{
    MCX_EACH (mcx_chunk, chunk, MCX_LOAD(arena->newest))
        if (chunk->size >= LARGE_CHUNK)
            mcx_pages_wipe_on_fork(chunk, chunk->size, wipe);
}

bool mcx_arena_was_wiped(const struct mcx_arena *arena)
{
    MCX_EACH (mcx_chunk, chunk, arena->newest)
        if (!chunk->size)
            return true;
    return false;
}
