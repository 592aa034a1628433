// Allocation without locks, for memory that is freed all at once or never. Usable anywhere, even
// from a signal handler that interrupts it.
#ifndef MCX_ARENA_H
#define MCX_ARENA_H

#include "libmcount/base/common.h"

struct mcx_chunk;

struct mcx_arena {
    struct mcx_chunk *newest;
};

// Zeroed memory, or NULL with the loss recorded.
void *mcx_arena_take(struct mcx_arena *arena, size_t size);
void *mcx_arena_take_array(struct mcx_arena *arena, size_t count, size_t size);

#define MCX_NEW(arena, type) ((struct type *)mcx_arena_take(arena, sizeof(struct type)))

// Points `array` at `count` new elements, and yields it.
#define MCX_NEW_ARRAY(arena, array, count)                                                         \
    ((array) = mcx_arena_take_array(arena, count, sizeof(__typeof__(*(array)))))

// A NUL-terminated copy of `length` bytes, or NULL.
char *mcx_arena_copy(struct mcx_arena *arena, const char *text, size_t length);

// Gives an empty arena zeroed memory to use first. Releasing the arena zeroes it again.
void mcx_arena_lend(struct mcx_arena *arena, void *memory, size_t size);

void mcx_arena_release(struct mcx_arena arena);

#endif
