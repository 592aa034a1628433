// Growing arrays whose rows can be found by key, and strings that can be compared by address.
#ifndef MCX_TOOLS_TABLE_H
#define MCX_TOOLS_TABLE_H

#include <stddef.h>
#include <stdint.h>

#include "tools/common/alloc.h"

// The index of no row.
#define NO_ROW SIZE_MAX

struct key {
    uint64_t parts[4];
};

#define KEY(...) ((struct key){{__VA_ARGS__}})

struct table {
    void *rows;
    size_t count;
    size_t capacity;
    struct key *keys;   // one for each row, if rows were added by key
    struct slot *slots; // twice `capacity` of them
    size_t next;        // the row after the one that was last asked for
};

// All zeros is an empty table. Adding a row may move the others.
#define TABLE(type)                                                                                \
    union {                                                                                        \
        struct table any;                                                                          \
        struct {                                                                                   \
            __typeof__(type) *rows;                                                                \
            size_t count;                                                                          \
        };                                                                                         \
    }

// This table is freed when its block is left.
#define SCOPED_TABLE(type) __attribute__((cleanup(table_free))) TABLE(type)

#define ROW_TYPE(table) __typeof__(*(table).rows)

// These loops point `row` at each row in turn. Their bodies must not add rows to the same table.
#define EACH_IN(row, rows, count)                                                                  \
    for (__typeof__(*(rows)) *(row) = (rows); (row) && (row) < (rows) + (count); (row)++)
#define EACH(row, table) EACH_IN (row, (table).rows, (table).count)

// Each takes the new row's initialisers last. A table gets all its rows from one of the two.
// TABLE_APPEND gives the new row's index. TABLE_ENSURE adds the row only if the key is new, and
// gives the index of the key's row.
#define TABLE_APPEND(table, ...)                                                                   \
    table_append(&(table).any, &(ROW_TYPE(table)){__VA_ARGS__}, sizeof(ROW_TYPE(table)))
#define TABLE_ENSURE(table, key, ...)                                                              \
    table_ensure(&(table).any, key, &(ROW_TYPE(table)){__VA_ARGS__}, sizeof(ROW_TYPE(table)))

// Sorts the rows by up to four integers, which are expressions in the pointer `row`. A key within
// DOWN sorts downwards. Equal rows keep their order, and the table forgets its lookup keys.
#define TABLE_SORT(table, row, ...)                                                                \
    do {                                                                                           \
        SCOPED struct key *keys_ = xcalloc((table).count, sizeof *keys_);                          \
        EACH (row, table)                                                                          \
            keys_[(row) - (table).rows] = KEY(__VA_ARGS__);                                        \
        table_sort(&(table).any, sizeof(ROW_TYPE(table)), keys_);                                  \
    } while (0)
#define DOWN(key) (~(uint64_t)(key))

// Puts a forest in depth-first order, with the sibling whose field `weight` is largest first. Each
// row starts with `size_t parent, depth`, and follows its parent. The result gives each old row's
// new index, and the caller frees it.
#define TABLE_SORT_TREE(table, weight)                                                             \
    table_sort_tree(&(table).any, sizeof *(table).rows, offsetof(ROW_TYPE(table), weight))

size_t table_append(struct table *table, const void *row, size_t size);
size_t table_ensure(struct table *table, struct key key, const void *row, size_t size);
size_t table_find(const struct table *table, struct key key); // or NO_ROW
void table_sort(struct table *table, size_t size, const struct key *keys);
size_t *table_sort_tree(struct table *table, size_t size, size_t weight_offset);
void table_free(void *table);

// Frees the fields of a struct from `first` to `last`, all of which must be tables.
#define TABLES_FREE(owner, first, last)                                                            \
    for (size_t at_ = offsetof(__typeof__(*(owner)), first);                                       \
         at_ <= offsetof(__typeof__(*(owner)), last); at_ += sizeof(struct table))                 \
    table_free((char *)(owner) + at_)

// Empties the table, and leaves its rows for the caller to free.
void *table_release(struct table *table);

// For comparison functions: negative, zero or positive as `a` is below, at or above `b`.
static inline int order(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static inline uint64_t min_of(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t max_of(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

// The one copy of `text`, which lasts until exit. Every string in a model comes from here.
const char *intern(const char *text);

// These do the same for a string from malloc, which is freed, and for printf's result.
const char *intern_and_free(char *text);
#define internf(...) intern_and_free(xformat(__VA_ARGS__))

#endif
