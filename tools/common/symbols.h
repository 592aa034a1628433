// The functions of an ELF file, sorted by address, one name for each.
#ifndef MCX_TOOLS_SYMBOLS_H
#define MCX_TOOLS_SYMBOLS_H

#include "gmon/elf.h"

struct symbol {
    const char *name; // raw; points into the ELF file
    uint64_t address; // link-time
    uint64_t size;    // up to the next symbol or the section's end, where the file gives none
    bool local;
    bool gprof_drops;           // gprof hides it, and blames the symbol before it
    const char *const *aliases; // its other names, except the variants of one function
    size_t alias_count;
    const char *unit; // the source file that it was compiled from, or NULL
};

struct symbols {
    struct symbol *items;
    size_t count;
    const char **names; // what `aliases` point into
    uint64_t text_end;  // etext, where glibc's histogram ends; or 0
    bool stripped;      // no .symtab: only exported functions are here
};

void symbols_read(struct symbols *symbols, const struct mcx_elf *elf);
void symbols_free(struct symbols *symbols);

// The function whose code holds `address`, or NULL.
const struct symbol *symbols_find(const struct symbols *symbols, uint64_t address);

#endif
