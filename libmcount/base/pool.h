// A growing array whose items never move, and are known by a 32-bit number. Usable anywhere, from
// any thread, even by a signal handler that interrupts it.
//
// Items start out zeroed, and another thread can see one before it is filled.
#ifndef MCX_POOL_H
#define MCX_POOL_H

#include "libmcount/base/arena.h"

// Each block is twice as long as the one before.
enum { MCX_FIRST_BLOCK = 16, MCX_BLOCKS = 22 };

struct mcx_pool {
    uint32_t count; // of the items that were added
    char *blocks[MCX_BLOCKS];
};

static inline unsigned mcx_block_of(uint32_t number)
{
    return 31U - (unsigned)__builtin_clz(number / MCX_FIRST_BLOCK + 1);
}

// An item that has been added or reached.
static inline void *mcx_pool_at(const struct mcx_pool *pool, uint32_t number, size_t size)
{
    const unsigned block = mcx_block_of(number);
    return pool->blocks[block] +
           (number + MCX_FIRST_BLOCK - ((uint32_t)MCX_FIRST_BLOCK << block)) * size;
}

// The same, or NULL if no item near that number has been.
static inline void *mcx_pool_find(const struct mcx_pool *pool, uint32_t number, size_t size)
{
    const unsigned block = mcx_block_of(number);
    return block < MCX_BLOCKS && MCX_LOAD(pool->blocks[block]) ? mcx_pool_at(pool, number, size)
                                                               : NULL;
}

// The item with any number, for a pool that runs beside another. NULL if memory ran out.
void *mcx_pool_reach(struct mcx_pool *pool, struct mcx_arena *arena, uint32_t number, size_t size);

// The next item, with its number if that is wanted. NULL if memory ran out.
void *mcx_pool_add(struct mcx_pool *pool, struct mcx_arena *arena, size_t size, uint32_t *number);

#define MCX_AT(pool, type, number)                                                                 \
    ((struct type *)mcx_pool_at(&(pool), number, sizeof(struct type)))
#define MCX_ADD(pool, arena, type, number)                                                         \
    ((struct type *)mcx_pool_add(&(pool), arena, sizeof(struct type), number))

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared
#define MCX_EACH_IN(type, item, pool)                                                              \
    for (uint32_t item##_number = 0; item##_number < MCX_LOAD((pool).count); item##_number++)      \
        for (struct type *item = MCX_AT(pool, type, item##_number); item; item = NULL)
// NOLINTEND(bugprone-macro-parentheses)

#endif
