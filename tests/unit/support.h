// What the unit tests share: cmocka, seeded random numbers, and files written to memory.
#ifndef MCX_TESTS_UNIT_SUPPORT_H
#define MCX_TESTS_UNIT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "gmon/sink.h"
#include "tools/common/alloc.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("'%s' lacks '%s'", text, part);                                               \
    } while (0)

// Knuth's linear congruential generator, of which only the high bits are good.
static inline uint64_t random_bits(uint64_t *seed)
{
    uint64_t bits = 0;
    for (int half = 0; half < 2; half++) {
        *seed = *seed * 6364136223846793005U + 1442695040888963407U;
        bits = bits << 32 | *seed >> 32;
    }
    return bits;
}

static inline size_t random_below(uint64_t *seed, size_t limit)
{
    return (size_t)(random_bits(seed) % limit);
}

// Of any magnitude up to `bits`, so that small values are as likely as large ones.
static inline uint64_t random_size(uint64_t *seed, unsigned bits)
{
    uint64_t value = random_bits(seed) >> (64 - bits);
    return value >> random_below(seed, bits);
}

struct memory_file {
    struct mcx_sink sink;
    uint8_t buffer[61]; // so that fields straddle flushes
    uint8_t *bytes;
    size_t size, capacity;
};

static inline int memory_file_append(void *target, const uint8_t *bytes, size_t size)
{
    struct memory_file *file = target;
    file->bytes = xgrow(file->bytes, file->size + size, &file->capacity, 1);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
    return 0;
}

static inline void memory_file_start(struct memory_file *file)
{
    *file = (struct memory_file){
        .sink = {memory_file_append, file, file->buffer, sizeof file->buffer, 0, 0}};
}

#endif
