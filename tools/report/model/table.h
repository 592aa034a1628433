// Growing arrays whose rows can be found by key, and strings that can be compared by address.
#ifndef MCX_REPORT_TABLE_H
#define MCX_REPORT_TABLE_H

#include <stddef.h>
#include <stdint.h>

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

#define ROW_TYPE(table) __typeof__(*(table).rows)

// Each takes the new row's initialisers last. A table gets all its rows from one of the two.
// TABLE_APPEND gives the new row's index. TABLE_ENSURE adds the row only if the key is new, and
// gives the index of the key's row.
#define TABLE_APPEND(table, ...)                                                                   \
    table_append(&(table).any, &(ROW_TYPE(table)){__VA_ARGS__}, sizeof(ROW_TYPE(table)))
#define TABLE_ENSURE(table, key, ...)                                                              \
    table_ensure(&(table).any, key, &(ROW_TYPE(table)){__VA_ARGS__}, sizeof(ROW_TYPE(table)))

// Forgets the keys.
#define TABLE_SORT(table, compare) table_sort(&(table).any, sizeof *(table).rows, compare)

// A table of `count` rows of zeros.
struct table table_of(size_t count, size_t size);

size_t table_append(struct table *table, const void *row, size_t size);
size_t table_ensure(struct table *table, struct key key, const void *row, size_t size);
size_t table_find(const struct table *table, struct key key); // or NO_ROW
void table_sort(struct table *table, size_t size, int (*compare)(const void *, const void *));
void table_free(struct table *table);

// Empties the table, and leaves its rows for the caller to free.
void *table_release(struct table *table);

// For comparison functions: negative, zero or positive as `a` is below, at or above `b`.
static inline int order(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

// For a table of uint64_t.
static inline int descending(const void *left, const void *right)
{
    return order(*(const uint64_t *)right, *(const uint64_t *)left);
}

// The one copy of `text`, which lasts until exit. Every string in a model comes from here.
const char *intern(const char *text);

// The same for a string from malloc, which is freed.
const char *intern_and_free(char *text);

#endif
