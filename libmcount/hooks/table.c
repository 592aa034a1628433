#include "libmcount/hooks/table.h"

#include "libmcount/thread.h"

enum { FIRST_SIZE = 256, LARGEST_SPARSE = 1 << 16 };

struct mcx_node mcx_no_node;

static struct mcx_table *new_table(struct mcx_state *thread, size_t size)
{
    struct mcx_table *table =
        mcx_arena_take(&thread->arena, sizeof *table + size * sizeof(struct mcx_node *));
    if (!table)
        return NULL;
    table->mask = size - 1;
    table->thread = thread;
    for (size_t i = 0; i < size; i++)
        table->slots[i] = &mcx_no_node;
    return table;
}

struct mcx_table *mcx_table_new(struct mcx_state *thread)
{
    return new_table(thread, FIRST_SIZE);
}

static void place(struct mcx_table *table, struct mcx_node *node)
{
    // Probes end at an empty slot, so the last one stays.
    if (MCX_FETCH_ADD(table->used, 1) >= table->mask)
        return;
    uintptr_t index = mcx_hash(node->key);
    while (table->slots[index & table->mask] != &mcx_no_node ||
           !MCX_SWAP_IF(table->slots[index & table->mask], &mcx_no_node, node))
        index++;
}

// The old table stays as it is, for a hook that a signal has interrupted.
static bool grow(struct mcx_state *thread, struct mcx_table *old)
{
    struct mcx_table *table = new_table(thread, 2 * (old->mask + 1));
    if (!table)
        return false;
    for (size_t i = 0; i <= old->mask; i++)
        if (old->slots[i]->key)
            place(table, old->slots[i]);
    if (MCX_SWAP_IF(thread->table, old, table))
        MCX_SWAP_IF(mcx_current_table, old, table);
    return true;
}

bool mcx_table_reserve(struct mcx_state *thread)
{
    struct mcx_table *table = thread->table;
    size_t size = table->mask + 1;
    // While it costs little memory, the table is sparse enough for nearly every first probe to hit.
    if (table->used < size / (size < LARGEST_SPARSE ? 8 : 2))
        return true;
    return grow(thread, table) || table->used < size / 4 * 3;
}

void mcx_table_add(struct mcx_state *thread, struct mcx_node *node, uint64_t key)
{
    node->key = key;
    place(thread->table, node);
}
