// An input file, mapped into memory, so that only the parts that are read cost anything.
#ifndef MCX_TOOLS_FILE_H
#define MCX_TOOLS_FILE_H

#include <stddef.h>
#include <stdint.h>
#include <time.h>

#include "gmon/error.h"

struct file {
    const void *bytes;
    size_t size; // never 0
    struct timespec modified;
};

// Refuses at once whatever is empty, over `limit` bytes, or not a regular file and so may never
// end. The message starts with the path.
bool file_open(struct file *file, const char *path, uint64_t limit, struct mcx_error *error);
void file_close(struct file *file);

// What follows the last slash.
const char *file_base_name(const char *path);

#endif
