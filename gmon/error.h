// Errors as values, for the readers and the tools. Not for the runtime: it calls libc.
#ifndef MCX_GMON_ERROR_H
#define MCX_GMON_ERROR_H

#include <stdbool.h>

struct mcx_error {
    char message[1024]; // one line, which may hold any bytes of a path
};

// Sets the message and returns false. The old message may be one of the arguments.
bool mcx_fail(struct mcx_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
