#include "tools/report/load/linkage.h"

#include <elf.h>

#include "gmon/text.h"

enum {
    X86_CALL = 0xe8,     // rel32 follows
    X86_INDIRECT = 0xff, // a ModRM byte follows, then a disp32
    X86_INDIRECT_CALL = 2,
    X86_INDIRECT_JUMP = 4,
    X86_INDIRECT_SIZE = 6,
    X86_PLT_ENTRY_SIZE = 16,
};

static bool section_holding(const struct mcx_elf *elf, uint64_t address,
                            struct mcx_elf_section *section)
{
    for (size_t i = 0; mcx_elf_section_at(elf, i, section); i++)
        if ((section->flags & SHF_EXECINSTR) && address - section->address < section->size)
            return true;
    return false;
}

bool is_in_plt(const struct mcx_elf *elf, uint64_t address)
{
    struct mcx_elf_section section;
    return section_holding(elf, address, &section) &&
           (mcx_after(section.name, ".plt") || mcx_same(section.name, ".iplt"));
}

// The cursor reads as zeros where there is no code.
static struct mcx_cursor code_at(const struct mcx_elf *elf, uint64_t address)
{
    struct mcx_elf_section section;
    if (!section_holding(elf, address, &section))
        return mcx_cursor_over(NULL, 0, false);
    mcx_cursor_take(&section.contents, address - section.address);
    section.contents.big_endian = false;
    return section.contents;
}

static bool is_linked_by_mold(const struct mcx_elf *elf)
{
    struct mcx_elf_section comments;
    if (!mcx_elf_section_named(elf, ".comment", &comments))
        return false;
    while (mcx_cursor_left(&comments.contents) > 0 && !comments.contents.failed)
        if (mcx_after(mcx_cursor_string(&comments.contents), "mold "))
            return true;
    return false;
}

// Position-independent i386 code keeps this address in a register. Linkers differ on what it is.
static uint64_t i386_got(const struct mcx_elf *elf)
{
    struct mcx_elf_section got;
    if ((!is_linked_by_mold(elf) && mcx_elf_section_named(elf, ".got.plt", &got)) ||
        mcx_elf_section_named(elf, ".got", &got))
        return got.address;
    return 0;
}

static uint64_t x86_indirect_slot(const struct mcx_elf *elf, uint64_t address, unsigned operation)
{
    struct mcx_cursor code = code_at(elf, address);
    uint64_t opcode = mcx_cursor_uint(&code, 1);
    uint64_t modrm = mcx_cursor_uint(&code, 1);
    uint64_t displacement = (uint64_t)mcx_cursor_int(&code, 4);
    if (code.failed || opcode != X86_INDIRECT || (modrm >> 3 & 7) != operation)
        return 0;
    bool without_register = (modrm & 0xc7) == 0x05;
    if (elf->machine == EM_X86_64)
        return without_register ? address + X86_INDIRECT_SIZE + displacement : 0;
    if (without_register)
        return (uint32_t)displacement;
    return modrm >> 6 == 2 ? (uint32_t)(i386_got(elf) + displacement) : 0;
}

static uint64_t x86_slot(const struct mcx_elf *elf, uint64_t end)
{
    struct mcx_cursor code = code_at(elf, end - 5);
    bool direct = mcx_cursor_uint(&code, 1) == X86_CALL;
    uint64_t entry = end + (uint64_t)mcx_cursor_int(&code, 4);
    if (!direct || !is_in_plt(elf, entry))
        return x86_indirect_slot(elf, end - X86_INDIRECT_SIZE, X86_INDIRECT_CALL);

    // Linkers differ in what they put before the jump.
    uint64_t slot = 0;
    for (unsigned i = 0; !slot && i + X86_INDIRECT_SIZE <= X86_PLT_ENTRY_SIZE; i++)
        slot = x86_indirect_slot(elf, entry + i, X86_INDIRECT_JUMP);
    return slot;
}

static uint64_t sign_extend(uint64_t value, unsigned bits)
{
    uint64_t sign = UINT64_C(1) << (bits - 1);
    return ((value & (2 * sign - 1)) ^ sign) - sign;
}

static uint64_t aarch64_instruction(const struct mcx_elf *elf, uint64_t address)
{
    struct mcx_cursor code = code_at(elf, address);
    return mcx_cursor_uint(&code, 4);
}

// `bl entry`, where the entry is an optional `bti c`, then `adrp x16, page; ldr x17, [x16, at]`.
static uint64_t aarch64_slot(const struct mcx_elf *elf, uint64_t address)
{
    uint64_t call = aarch64_instruction(elf, address);
    uint64_t entry = address + 4 * sign_extend(call, 26);
    if (call >> 26 != 0x25 || !is_in_plt(elf, entry))
        return 0;
    if (aarch64_instruction(elf, entry) == 0xd503245f)
        entry += 4;
    uint64_t adrp = aarch64_instruction(elf, entry);
    uint64_t ldr = aarch64_instruction(elf, entry + 4);
    if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211)
        return 0;
    uint64_t pages = sign_extend((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), 21);
    return ((entry >> 12) + pages) * 4096 + (ldr >> 10 & 0xfff) * 8;
}

uint64_t call_target_slot(const struct mcx_elf *elf, uint64_t address)
{
    if (elf->machine == EM_X86_64 || elf->machine == EM_386)
        return x86_slot(elf, address + 1);
    return elf->machine == EM_AARCH64 ? aarch64_slot(elf, address & ~UINT64_C(3)) : 0;
}
