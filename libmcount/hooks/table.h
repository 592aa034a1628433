// The index of a thread's records: an open-addressed hash table that the hooks' assembly probes
// too. Only its own thread adds to it, but a signal handler may do so at any instruction.
//
// At worst, such a race leaves two records with one key. Every reader adds those up.
#ifndef MCX_TABLE_H
#define MCX_TABLE_H

#include "libmcount/base/arena.h"
#include "libmcount/hooks/layout.h"

// The head of every record.
struct mcx_node {
    uint64_t key;
} __attribute__((aligned(8)));

struct mcx_table {
    uintptr_t mask;
    struct mcx_state *thread;
    size_t used;
    struct mcx_node *slots[];
};

// Stands in every empty slot, so that a probe needs no test for NULL.
extern struct mcx_node mcx_no_node __attribute__((visibility("hidden")));

// Addresses in one module, or records in one chunk, differ by less than the factor and so never
// share a key. Any others do by a chance of about 2^-47.
static inline uint64_t mcx_key(uintptr_t first, uintptr_t second)
{
    return MCX_WORD == 8 ? (uint64_t)first * MCX_KEY_FACTOR + second
                         : (uint64_t)first << 32 | second;
}

static inline uintptr_t mcx_hash(uint64_t key)
{
    if (MCX_WORD == 8)
        return (uintptr_t)(key * MCX_HASH_FACTOR >> 32);
    uint32_t folded = (uint32_t)(key >> 32) * MCX_KEY_FACTOR + (uint32_t)key;
    return folded * MCX_HASH_FACTOR >> 8;
}

static inline __attribute__((always_inline)) void *mcx_table_find(const struct mcx_table *table,
                                                                  uint64_t key)
{
    for (uintptr_t index = mcx_hash(key);; index++) {
        struct mcx_node *node = table->slots[index & table->mask];
        if (__builtin_expect(node->key == key, 1))
            return node;
        if (node == &mcx_no_node)
            return NULL;
    }
}

// NULL if memory ran out.
struct mcx_table *mcx_table_new(struct mcx_state *thread);

// Makes room for one more record. False if memory ran out.
bool mcx_table_reserve(struct mcx_state *thread);

// Adds a finished record, for which there is room.
void mcx_table_add(struct mcx_state *thread, struct mcx_node *node, uint64_t key);

#endif
