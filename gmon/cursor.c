#include "gmon/cursor.h"

struct mcx_cursor mcx_cursor_slice(const struct mcx_cursor *cursor, uint64_t offset, uint64_t size)
{
    struct mcx_cursor rest = *cursor;
    mcx_cursor_take(&rest, offset);
    const uint8_t *first = mcx_cursor_take(&rest, size);
    if (!rest.failed) {
        rest.end = rest.at;
        rest.at = first;
    }
    return rest;
}

static int64_t extend_sign(uint64_t value, unsigned bits)
{
    if (bits > 0 && bits < 64 && value >> (bits - 1))
        value |= UINT64_MAX << bits;
    return (int64_t)value;
}

int64_t mcx_cursor_int(struct mcx_cursor *cursor, unsigned size)
{
    return extend_sign(mcx_cursor_uint(cursor, size), 8 * size);
}

static uint64_t read_leb(struct mcx_cursor *cursor, unsigned *bits)
{
    uint64_t value = 0;
    for (*bits = 0; *bits < 64;) {
        uint64_t byte = mcx_cursor_uint(cursor, 1);
        value |= (byte & 0x7f) << *bits;
        *bits += 7;
        if (byte < 0x80)
            return value;
    }
    mcx_cursor_take(cursor, UINT64_MAX);
    return 0;
}

uint64_t mcx_cursor_uleb(struct mcx_cursor *cursor)
{
    unsigned bits;
    if (mcx_cursor_left(cursor) && *cursor->at < 0x80)
        return *cursor->at++;
    return read_leb(cursor, &bits);
}

int64_t mcx_cursor_sleb(struct mcx_cursor *cursor)
{
    unsigned bits;
    uint64_t value = read_leb(cursor, &bits);
    return extend_sign(value, bits);
}

const char *mcx_cursor_string(struct mcx_cursor *cursor)
{
    size_t length = 0;
    while (length < mcx_cursor_left(cursor) && cursor->at[length])
        length++;
    const uint8_t *text = mcx_cursor_take(cursor, (uint64_t)length + 1);
    return text ? (const char *)text : "";
}
