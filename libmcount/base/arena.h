// Allocation without locks, for memory that is freed all at once or never. Usable anywhere, even
// from a signal handler that interrupts it.
#ifndef MCX_ARENA_H
#define MCX_ARENA_H

#include "libmcount/base/common.h"

struct mcx_chunk;

struct mcx_arena {
    struct mcx_chunk *newest;
    struct mcx_chunk *spare; // zeroed memory to use once no more can be mapped, or NULL
};

// Zeroed memory, or NULL with the loss recorded. It costs nothing until it is written to. A size
// that is a multiple of a cache line is aligned to one.
void *mcx_arena_take(struct mcx_arena *arena, size_t size);
void *mcx_arena_take_array(struct mcx_arena *arena, size_t count, size_t size);

#define MCX_NEW(arena, type) ((struct type *)mcx_arena_take(arena, sizeof(struct type)))

// Points `array` at `count` new elements, and yields it.
#define MCX_NEW_ARRAY(arena, array, count)                                                         \
    ((array) = mcx_arena_take_array(arena, count, sizeof(__typeof__(*(array)))))

// The same, for an array that is about to be written all over.
void *mcx_arena_take_to_fill(struct mcx_arena *arena, size_t count, size_t size);

#define MCX_NEW_FULL_ARRAY(arena, array, count)                                                    \
    ((array) = mcx_arena_take_to_fill(arena, count, sizeof(__typeof__(*(array)))))

// A NUL-terminated copy of `length` bytes, or NULL.
char *mcx_arena_copy(struct mcx_arena *arena, const char *text, size_t length);

// Gives an arena its spare memory, which was zero before any arena had it.
void mcx_arena_lend(struct mcx_arena *arena, void *memory, size_t size);

bool mcx_arena_has_used_spare(const struct mcx_arena *arena);

void mcx_arena_release(struct mcx_arena arena);

// A fork takes time for each page that is in use, unless the child is to find it zeroed. This asks
// for that, or takes it back, for all but the arena's first few hundred KB.
bool mcx_arena_is_large(const struct mcx_arena *arena);
void mcx_arena_wipe_on_fork(const struct mcx_arena *arena, bool wipe);
bool mcx_arena_was_wiped(const struct mcx_arena *arena);

#endif
