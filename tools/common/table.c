#include "tools/common/table.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

// With part of its hash at hand, a probe seldom has to fetch a key that does not match.
struct slot {
    uint32_t row; // its index plus 1, or 0
    uint32_t hash;
};

static bool has_key(const struct table *table, size_t row, const struct key *key)
{
    const uint64_t *a = table->keys[row].parts;
    const uint64_t *b = key->parts;
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3];
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

// The slot that holds the key's row, or the free one where it belongs.
static struct slot *slot_for(const struct table *table, const struct key *key)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof key->parts / sizeof *key->parts; i++)
        hash = mix(hash, key->parts[i]);
    for (size_t i = (size_t)hash;; i++) {
        struct slot *slot = &table->slots[i & (2 * table->capacity - 1)];
        if (!slot->row)
            slot->hash = (uint32_t)(hash >> 32);
        if (!slot->row || (slot->hash == hash >> 32 && has_key(table, slot->row - 1, key)))
            return slot;
    }
}

static void grow(struct table *table, size_t size, bool keyed)
{
    table->capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY;
    table->rows = xresize(table->rows, table->capacity, size);
    if (!keyed)
        return;
    table->keys = xresize(table->keys, table->capacity, sizeof *table->keys);
    free(table->slots);
    table->slots = xcalloc(table->capacity, 2 * sizeof *table->slots);
    for (size_t i = 0; i < table->count; i++)
        slot_for(table, &table->keys[i])->row = (uint32_t)i + 1;
}

size_t table_append(struct table *table, const void *row, size_t size)
{
    if (table->count == table->capacity)
        grow(table, size, false);
    memcpy((char *)table->rows + table->count * size, row, size);
    return table->count++;
}

size_t table_ensure(struct table *table, struct key key, const void *row, size_t size)
{
    // Profiles of one program list much of it in the same order.
    if (table->next < table->count && has_key(table, table->next, &key))
        return table->next++;
    if (table->count == table->capacity)
        grow(table, size, true);
    struct slot *slot = slot_for(table, &key);
    if (!slot->row) {
        table->keys[table->count] = key;
        slot->row = (uint32_t)table_append(table, row, size) + 1;
    }
    table->next = slot->row;
    return slot->row - 1;
}

size_t table_find(const struct table *table, struct key key)
{
    return table->slots ? (size_t)slot_for(table, &key)->row - 1 : NO_ROW;
}

static void forget_keys(struct table *table)
{
    free(table->keys);
    free(table->slots);
    table->keys = NULL;
    table->slots = NULL;
}

static int by_key(const void *left, const void *right, void *keys)
{
    const size_t a = *(const size_t *)left, b = *(const size_t *)right;
    const struct key *all = keys;
    for (size_t i = 0; i < sizeof all->parts / sizeof *all->parts; i++)
        if (all[a].parts[i] != all[b].parts[i])
            return order(all[a].parts[i], all[b].parts[i]);
    return order(a, b);
}

static size_t *sorted_indexes(const struct key *keys, size_t count)
{
    size_t *indexes = xcalloc(count, sizeof *indexes);
    for (size_t i = 0; i < count; i++)
        indexes[i] = i;
    qsort_r(indexes, count, sizeof *indexes, by_key, (void *)keys);
    return indexes;
}

void table_sort(struct table *table, size_t size, const struct key *keys)
{
    SCOPED size_t *indexes = sorted_indexes(keys, table->count);
    SCOPED char *old = table->rows;
    forget_keys(table);
    table->rows = xresize(NULL, table->capacity, size);
    for (size_t i = 0; i < table->count; i++)
        memcpy((char *)table->rows + i * size, old + indexes[i] * size, size);
}

// This is how each row of a forest starts.
struct node {
    size_t parent, depth;
};

size_t *table_sort_tree(struct table *table, size_t size, size_t weight_offset)
{
    const size_t count = table->count;
    SCOPED char *old = table->rows;
    SCOPED struct key *keys = xcalloc(count, sizeof *keys);
    // A family is known by its parent's index plus 1, so that the roots come first.
    SCOPED size_t *descendants = xcalloc(count + 1, sizeof *descendants);
    for (size_t i = count; i-- > 0;) {
        size_t family = ((struct node *)(old + i * size))->parent + 1;
        keys[i] = KEY(family, DOWN(*(uint64_t *)(old + i * size + weight_offset)));
        descendants[family] += descendants[i + 1] + 1;
    }
    SCOPED size_t *siblings = sorted_indexes(keys, count);
    size_t *positions = xcalloc(count, sizeof *positions);
    forget_keys(table);
    char *rows = table->rows = xresize(NULL, table->capacity, size);
    // A parent's family comes before its own children's, so the parent is already in place.
    for (size_t i = 0, next = 0; i < count; i++) {
        struct node *node = (struct node *)(old + siblings[i] * size);
        if (node->parent != NO_ROW) {
            node->parent = positions[node->parent];
            node->depth = ((struct node *)(rows + node->parent * size))->depth + 1;
            if (keys[siblings[i]].parts[0] != keys[siblings[i - 1]].parts[0])
                next = node->parent + 1;
        }
        memcpy(rows + next * size, node, size);
        positions[siblings[i]] = next;
        next += descendants[siblings[i] + 1] + 1;
    }
    return positions;
}

void *table_release(struct table *table)
{
    void *rows = table->rows;
    forget_keys(table);
    *table = (struct table){0};
    return rows;
}

void table_free(void *table)
{
    free(table_release(table));
}

const char *intern(const char *text)
{
    static TABLE(char *) strings;
    uint64_t hash = 0;
    for (const char *at = text; *at; at++)
        hash = mix(hash, (unsigned char)*at);

    // Strings that share a hash are told apart by the order in which they came.
    for (uint64_t attempt = 0;; attempt++) {
        size_t row = TABLE_ENSURE(strings, KEY(hash, attempt), NULL);
        if (!strings.rows[row])
            strings.rows[row] = xstrdup(text);
        if (strcmp(strings.rows[row], text) == 0)
            return strings.rows[row];
    }
}

const char *intern_and_free(char *text)
{
    const char *kept = intern(text);
    free(text);
    return kept;
}
