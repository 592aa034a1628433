// An executable or shared library on disk, with its symbols.
#ifndef MCX_TOOLS_BINARY_H
#define MCX_TOOLS_BINARY_H

#include "tools/common/file.h"
#include "tools/common/symbols.h"

struct binary {
    char *path;
    struct file file;
    struct mcx_elf elf;
    struct symbols symbols;
    char build_id[MCX_BUILD_ID_SIZE]; // "" if it has none
};

// The message starts with the path. A failure leaves `binary` empty, and safe to close.
bool binary_open(struct binary *binary, const char *path, struct mcx_error *error);
void binary_close(struct binary *binary);

#endif
