#include "gmon/error.h"

#include <stdarg.h>
#include <stdio.h>

bool mcx_fail(struct mcx_error *error, const char *format, ...)
{
    struct mcx_error fresh = {""};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
    return false;
}
