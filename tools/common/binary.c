#include "tools/common/binary.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/table.h"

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

static bool open_alone(struct binary *binary, const char *path, struct mcx_error *error)
{
    *binary = (struct binary){0};
    if (!file_open(&binary->file, path, UINT64_MAX, error))
        return false;
    const char *fault = open_elf(&binary->elf, &binary->file);
    if (fault) {
        binary_close(binary);
        return mcx_fail(error, "%s: %s", path, fault);
    }
    binary->path = intern(path);
    symbols_read(&binary->symbols, &binary->elf);
    mcx_elf_build_id(&binary->elf, binary->build_id);
    return true;
}

// The CRC-32 that a debug link holds.
static uint32_t checksum(const struct file *file)
{
    uint32_t table[256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xedb88320 : 0);
    }
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < file->size; i++)
        sum = sum >> 8 ^ table[(sum ^ ((const uint8_t *)file->bytes)[i]) & 0xff];
    return ~sum;
}

// A file that is left from another build would give wrong names.
static void try_debug_file(struct binary *binary, const char *path, uint64_t sum)
{
    struct binary debug = {0};
    struct mcx_error absent;
    if (!binary->debug && open_alone(&debug, path, &absent) && !debug.symbols.stripped &&
        strcmp(debug.build_id, binary->build_id) == 0 &&
        (*binary->build_id || checksum(&debug.file) == sum)) {
        binary->debug = xcalloc(1, sizeof debug);
        *binary->debug = debug;
    } else {
        binary_close(&debug);
    }
}

static void follow_debug_link(struct binary *binary, const char *directory)
{
    struct mcx_elf_section link;
    if (!mcx_elf_section_named(&binary->elf, ".gnu_debuglink", &link))
        return;
    const char *name = mcx_cursor_string(&link.contents);
    mcx_cursor_take(&link.contents, 3 - strlen(name) % 4);
    uint64_t sum = mcx_cursor_uint(&link.contents, 4);
    SCOPED char *home = realpath(binary->path, NULL);
    if (home && !link.contents.failed) {
        *strrchr(home, '/') = '\0';
        try_debug_file(binary, internf("%s/%s", home, name), sum);
        try_debug_file(binary, internf("%s/.debug/%s", home, name), sum);
        try_debug_file(binary, internf("%s%s/%s", directory, home, name), sum);
        try_debug_file(binary, internf("%s/%s", directory, name), sum);
    }
}

void binary_find_debug_file(struct binary *binary, const char *directory)
{
    const char *id = binary->build_id;
    if (*id)
        try_debug_file(binary, internf("%s/.build-id/%.2s/%s.debug", directory, id, id + 2), 0);
    follow_debug_link(binary, directory);
    if (binary->debug && binary->symbols.stripped) {
        symbols_free(&binary->symbols);
        binary->symbols = binary->debug->symbols;
        binary->debug->symbols = (struct symbols){0};
    }
}

bool binary_open(struct binary *binary, const char *path, struct mcx_error *error)
{
    if (!open_alone(binary, path, error))
        return false;
    binary_find_debug_file(binary, DEFAULT_DEBUG_DIRECTORY);
    return true;
}

const struct mcx_elf *binary_names(const struct binary *binary)
{
    struct mcx_elf_symbols table;
    bool borrowed = binary->debug && !mcx_elf_symbols(&binary->elf, SHT_SYMTAB, &table);
    return borrowed ? &binary->debug->elf : &binary->elf;
}

static void close_alone(struct binary *binary)
{
    symbols_free(&binary->symbols);
    file_close(&binary->file);
    *binary = (struct binary){0};
}

void binary_close(struct binary *binary)
{
    if (binary->debug)
        close_alone(binary->debug);
    free(binary->debug);
    close_alone(binary);
}
