// The bounds-checked cursor that all parsing goes through. Usable anywhere, hooks included.
//
// A read past the end gives zero and sets `failed` for good, so callers check once, afterwards.
#ifndef MCX_GMON_CURSOR_H
#define MCX_GMON_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct mcx_cursor {
    const uint8_t *at;
    const uint8_t *end;
    bool big_endian;
    bool failed;
};

static inline struct mcx_cursor mcx_cursor_over(const void *bytes, size_t size, bool big_endian)
{
    const uint8_t *start = bytes;
    return (struct mcx_cursor){start, size ? start + size : start, big_endian, false};
}

static inline size_t mcx_cursor_left(const struct mcx_cursor *cursor)
{
    return (size_t)(cursor->end - cursor->at);
}

// Steps over `size` bytes and returns the first, or NULL if there are not that many.
static inline const uint8_t *mcx_cursor_take(struct mcx_cursor *cursor, uint64_t size)
{
    if (cursor->failed || size > mcx_cursor_left(cursor)) {
        cursor->failed = true;
        cursor->at = cursor->end;
        return NULL;
    }
    const uint8_t *first = cursor->at;
    if (size)
        cursor->at += size;
    return first;
}

// A cursor over `size` bytes that lie `offset` ahead. It starts out failed if they do not.
struct mcx_cursor mcx_cursor_slice(const struct mcx_cursor *cursor, uint64_t offset, uint64_t size);

// Integers of 1 to 8 bytes. Each unwind reads thousands, and a known size makes this one load.
static inline uint64_t mcx_cursor_uint(struct mcx_cursor *cursor, unsigned size)
{
    const uint8_t *bytes = mcx_cursor_take(cursor, size);
    uint64_t value = 0;
    if (bytes && __builtin_constant_p(size) && !cursor->big_endian &&
        __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        __builtin_memcpy(&value, bytes, size);
    else
        for (unsigned i = 0; bytes && i < size; i++)
            value = value << 8 | bytes[cursor->big_endian ? i : size - 1 - i];
    return value;
}

int64_t mcx_cursor_int(struct mcx_cursor *cursor, unsigned size);

uint64_t mcx_cursor_uleb(struct mcx_cursor *cursor);
int64_t mcx_cursor_sleb(struct mcx_cursor *cursor);

// A NUL-terminated string; "" if the NUL is missing.
const char *mcx_cursor_string(struct mcx_cursor *cursor);

#endif
