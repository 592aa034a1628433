// String primitives for code that may not call libc: a program can replace libc's with profiled
// ones, and libc's use vector registers. Usable anywhere, hooks included.
#ifndef MCX_GMON_TEXT_H
#define MCX_GMON_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t mcx_length(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

// What follows `prefix` in `text`, or NULL if `text` does not start with it.
static inline const char *mcx_after(const char *text, const char *prefix)
{
    while (*prefix)
        if (*text++ != *prefix++)
            return NULL;
    return text;
}

static inline bool mcx_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

// The number that `text` starts with, or 0.
static inline uint64_t mcx_decimal(const char *text)
{
    uint64_t value = 0;
    for (; mcx_is_digit(*text); text++)
        value = 10 * value + (uint64_t)(*text - '0');
    return value;
}

static inline bool mcx_same(const char *a, const char *b)
{
    const char *rest = mcx_after(a, b);
    return rest && !*rest;
}

// How many bytes come before the first `stop`, or before the end.
static inline size_t mcx_span(const char *text, char stop)
{
    size_t length = 0;
    while (text[length] && text[length] != stop)
        length++;
    return length;
}

// What follows the last slash.
static inline const char *mcx_base_name(const char *file)
{
    while (file[mcx_span(file, '/')])
        file += mcx_span(file, '/') + 1;
    return file;
}

static inline bool mcx_same_bytes(const void *a, const void *b, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (((const char *)a)[i] != ((const char *)b)[i])
            return false;
    return true;
}

static inline void mcx_copy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = ((const char *)from)[i];
}

#endif
