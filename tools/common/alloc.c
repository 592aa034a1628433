#include "tools/common/alloc.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/terminal.h"

static void *checked(void *memory)
{
    if (memory)
        return memory;
    (void)fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
    exit(EXIT_TROUBLE);
}

void free_scoped(void *variable)
{
    free(*(void **)variable);
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *xresize(void *items, size_t count, size_t size)
{
    size_t bytes;
    return checked(__builtin_mul_overflow(count ? count : 1, size, &bytes) ? NULL
                                                                           : realloc(items, bytes));
}

void *xgrow(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = count + count / 2 + 16;
    return xresize(items, *capacity, size);
}

char *xstrdup(const char *text)
{
    return checked(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
    return checked(strndup(text, length));
}

char *xvformat(const char *format, va_list arguments)
{
    char *text;
    return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *xformat(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    return text;
}

void buffer_open(struct buffer *buffer)
{
    buffer->stream = checked(open_memstream(&buffer->bytes, &buffer->size));
}

void buffer_close(struct buffer *buffer)
{
    checked(fclose(buffer->stream) == 0 ? buffer->bytes : NULL);
}
