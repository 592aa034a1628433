#include "tools/common/binary.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/alloc.h"

static const char *open_elf(struct mcx_elf *elf, const struct file *file)
{
    if (file->size >= 4 && memcmp(file->bytes, "gmon", 4) == 0)
        return "a gmon.out, not a program (the program comes first)";
    if (file->size >= 2 && memcmp(file->bytes, "#!", 2) == 0)
        return "a script, not an ELF file (name the program that it starts)";
    const char *fault = mcx_elf_open(elf, file->bytes, file->size);
    if (!fault && elf->type != ET_EXEC && elf->type != ET_DYN)
        return "an ELF file, but not a program or shared library";
    return fault;
}

bool binary_open(struct binary *binary, const char *path, struct mcx_error *error)
{
    *binary = (struct binary){0};
    if (!file_open(&binary->file, path, UINT64_MAX, error))
        return false;
    const char *fault = open_elf(&binary->elf, &binary->file);
    if (fault) {
        binary_close(binary);
        return mcx_fail(error, "%s: %s", path, fault);
    }
    binary->path = xstrdup(path);
    symbols_read(&binary->symbols, &binary->elf);
    mcx_elf_build_id(&binary->elf, binary->build_id);
    return true;
}

void binary_close(struct binary *binary)
{
    free(binary->path);
    symbols_free(&binary->symbols);
    file_close(&binary->file);
    *binary = (struct binary){0};
}
