#include "libmcount/base/arena.h"

#include "gmon/text.h"
#include "libmcount/base/losses.h"
#include "libmcount/base/pages.h"

enum { ALIGNMENT = 16, FIRST_CHUNK = 16 << 10, LARGEST_CHUNK = 1 << 20 };

struct mcx_chunk {
    struct mcx_chunk *older;
    size_t size;
    size_t used;
    bool lent;
} __attribute__((aligned(ALIGNMENT)));

static void *take_from(struct mcx_chunk *chunk, size_t size)
{
    while (chunk) {
        size_t used = MCX_LOAD(chunk->used);
        if (size > chunk->size - used)
            break;
        if (MCX_SWAP_IF(chunk->used, used, used + size))
            return (char *)chunk + used;
    }
    return NULL;
}

static void *take_from_new_chunk(struct mcx_arena *arena, size_t size)
{
    const struct mcx_chunk *newest = MCX_LOAD(arena->newest);
    size_t used = sizeof *newest + size;
    size_t usual =
        newest ? (size_t)mcx_min(2 * (uint64_t)newest->size, LARGEST_CHUNK) : FIRST_CHUNK;
    size_t chunk_size = used > usual ? used : usual;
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
        size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        memory = take_from(MCX_LOAD(arena->newest), size);
        if (!memory)
            memory = take_from_new_chunk(arena, size);
    }
    if (!memory)
        mcx_lose(MCX_LOSS_MEMORY);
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
    arena->newest = memory;
    // A fork may have caught the last borrower half way.
    mcx_arena_release((struct mcx_arena){arena->newest->lent ? arena->newest : NULL});
    *arena->newest = (struct mcx_chunk){NULL, size, sizeof(struct mcx_chunk), true};
}

void mcx_arena_release(struct mcx_arena arena)
{
    for (struct mcx_chunk *chunk = arena.newest, *older; chunk; chunk = older) {
        older = chunk->older;
        if (!chunk->lent) {
            mcx_pages_unmap(chunk, chunk->size);
            continue;
        }
        for (size_t i = chunk->used; i > 0; i--)
            ((char *)chunk)[i - 1] = 0;
    }
}
