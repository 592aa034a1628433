// An executable or shared library on disk, with its symbols. If it is stripped, they come from its
// separate debug file.
#ifndef MCX_TOOLS_BINARY_H
#define MCX_TOOLS_BINARY_H

#include "tools/common/file.h"
#include "tools/common/symbols.h"

struct binary {
    const char *path;
    struct file file;
    struct mcx_elf elf;
    struct symbols symbols;
    char build_id[MCX_BUILD_ID_SIZE]; // "" if it has none
    struct binary *debug;             // its separate debug file, or NULL
};

#define DEFAULT_DEBUG_DIRECTORY "/usr/lib/debug"

// The message starts with the path. A failure leaves `binary` empty, and safe to close.
bool binary_open(struct binary *binary, const char *path, struct mcx_error *error);
void binary_close(struct binary *binary);

// Looks for the debug file under `directory` too, by build id and then by debug link, as gdb does.
void binary_find_debug_file(struct binary *binary, const char *directory);

// The file that its symbols come from.
const struct mcx_elf *binary_names(const struct binary *binary);

#endif
