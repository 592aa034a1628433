#include "tools/report/model/table.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/alloc.h"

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

struct table table_of(size_t count, size_t size)
{
    return (struct table){.rows = xcalloc(count, size), .count = count, .capacity = count};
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

void table_sort(struct table *table, size_t size, int (*compare)(const void *, const void *))
{
    forget_keys(table);
    if (table->count > 1)
        qsort(table->rows, table->count, size, compare);
}

void *table_release(struct table *table)
{
    void *rows = table->rows;
    forget_keys(table);
    *table = (struct table){0};
    return rows;
}

void table_free(struct table *table)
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
