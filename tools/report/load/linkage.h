// What dynamic linking tells of a file's functions, even when the file is stripped.
#ifndef MCX_REPORT_LINKAGE_H
#define MCX_REPORT_LINKAGE_H

#include "gmon/elf.h"
#include "tools/common/binary.h"
#include "tools/common/table.h"

struct variant {
    const char *name;
    size_t rank; // among aliases, the lowest gives the name
};

struct linkage {
    TABLE(const char *) imports; // by the address of their slot in the GOT
    TABLE(const char *) exports;
    TABLE(struct variant) variants; // by address: the code that an ifunc chooses on this machine
};

void linkage_read(struct linkage *linkage, const struct binary *binary);

// Names are interned. Both return NULL if there is none.
const char *linkage_import(const struct linkage *linkage, uint64_t slot);
const char *linkage_variant(const struct linkage *linkage, uint64_t address);

bool linkage_exports(const struct linkage *linkage, const char *name);

// The start of the function around `address`, from the index of unwind tables; 0 if not known.
uint64_t function_start(const struct mcx_elf *elf, uint64_t address);

// call_target.c decodes calls and PLT entries of x86-64, i386 and aarch64.
// The slot's address for the call whose last byte is at `address`; 0 if it uses none.
uint64_t call_target_slot(const struct mcx_elf *elf, uint64_t address);

bool is_in_plt(const struct mcx_elf *elf, uint64_t address);

#endif
