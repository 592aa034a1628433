// The functions of an ELF file, sorted by address, one name for each.
#ifndef MCX_TOOLS_SYMBOLS_H
#define MCX_TOOLS_SYMBOLS_H

#include "gmon/elf.h"

struct symbol {
    const char *name; // raw; points into the ELF file
    uint64_t address; // link-time
    uint64_t size;    // up to the next symbol or the section's end, where the file gives none
    bool local;
    bool gprof_drops; // gprof may hide it, and blame the symbol before it
};

struct symbols {
    struct symbol *items;
    size_t count;
    bool stripped; // no .symtab: only exported functions are here
};

void symbols_read(struct symbols *symbols, const struct mcx_elf *elf);
void symbols_free(struct symbols *symbols);

// The function whose code holds `address`, or NULL.
const struct symbol *symbols_find(const struct symbols *symbols, uint64_t address);

// The last function that starts at or before `address`, or NULL.
const struct symbol *symbols_before(const struct symbols *symbols, uint64_t address);

#endif
