// Allocation that cannot fail: without memory, the tool says so and exits with status 2.
#ifndef MCX_TOOLS_ALLOC_H
#define MCX_TOOLS_ALLOC_H

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

// A pointer that is declared SCOPED is freed when its block is left.
#define SCOPED __attribute__((cleanup(free_scoped), unused))
void free_scoped(void *variable);

// The memory is zeroed, and never NULL even for a count of 0.
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xresize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

// Returns `items`, moved if need be, with room for at least one more than `count`.
void *xgrow(void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xstrndup(const char *text, size_t length) __attribute__((returns_nonnull));
char *xformat(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *xvformat(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));

// A stream that writes to memory. Once it is closed, `bytes` ends in a NUL, and is the caller's to
// free.
struct buffer {
    FILE *stream;
    char *bytes;
    size_t size;
};

void buffer_open(struct buffer *buffer);
void buffer_close(struct buffer *buffer);

#endif
