#include "libmcount/code/module.h"

#include "gmon/text.h"

// Without a build id, a module is known by this much of its start, which has the segment table.
enum { HEADERS_SIZE = 960 };

static void read_extent(struct mcx_module *module, const ElfW(Phdr) * segments, size_t count)
{
    struct mcx_range *readable = &module->contents.range, *code = module->code;
    struct mcx_range *holes = module->contents.holes, *hole = holes;
    const uintptr_t page = MCX_SMALLEST_PAGE;
    ElfW(Phdr) segment;
    module->range.start = UINTPTR_MAX;
    for (size_t i = 0; i < count; i++) {
        if (!mcx_contents_copy(&module->contents, &segment, (uintptr_t)&segments[i],
                               sizeof segment) ||
            segment.p_type != PT_LOAD)
            continue;
        const uintptr_t start = module->bias + segment.p_vaddr, end = start + segment.p_memsz;
        const struct mcx_range gap = {(module->range.end + page - 1) & -page, start & -page};
        if (gap.start && gap.start < gap.end && hole < holes + MCX_COUNT_OF(module->contents.holes))
            *hole++ = gap;
        module->range.start = (uintptr_t)mcx_min(module->range.start, start);
        module->range.end = (uintptr_t)mcx_max(module->range.end, end);
        if (segment.p_offset == 0)
            module->headers_apart = segment.p_flags == PF_R;
        // Some linkers leave the unwind table writable.
        readable->end = (uintptr_t)mcx_max(readable->end, start + segment.p_filesz);
        if (segment.p_flags & PF_X && code < module->code + MCX_COUNT_OF(module->code))
            *code++ = (struct mcx_range){start, end};
    }
    readable->start = module->range.start & -page;
}

static void read_build_id(struct mcx_module *module, uintptr_t start, size_t size)
{
    const uint8_t *notes = mcx_contents_at(&module->contents, start, size);
    if (notes &&
        mcx_elf_build_id_in_notes(mcx_cursor_in_memory((uintptr_t)notes, size), module->build_id))
        mcx_contents_identify(&module->contents, (struct mcx_range){start, start + size});
}

bool mcx_module_read_segments(struct mcx_module *module, const ElfW(Phdr) * segments, size_t count)
{
    struct mcx_contents *contents = &module->contents;
    read_extent(module, segments, count);
    module->unwind.contents = contents;
    const uintptr_t first = module->range.start;
    if (!module->range.end ||
        !mcx_contents_identify(contents, (struct mcx_range){first, first + HEADERS_SIZE}))
        return false;

    ElfW(Phdr) segment;
    for (size_t i = 0; i < count; i++) {
        if (!mcx_contents_copy(contents, &segment, (uintptr_t)&segments[i], sizeof segment))
            return false;
        const uintptr_t start = module->bias + segment.p_vaddr;
        if (segment.p_type == PT_GNU_EH_FRAME)
            mcx_fde_index_from_header(&module->unwind, start, segment.p_memsz);
        else if (segment.p_type == PT_DYNAMIC)
            module->dynamic = (const void *)start;
        else if (segment.p_type == PT_NOTE && !module->build_id[0])
            read_build_id(module, start, segment.p_memsz);
    }
    return contents->fingerprint && mcx_contents_are_loaded(contents);
}

struct mcx_range mcx_module_segment(const struct mcx_module *module, uintptr_t address)
{
    for (size_t i = 0; i < MCX_COUNT_OF(module->code); i++)
        if (mcx_range_holds(module->code[i], address, 1))
            return module->code[i];
    return (struct mcx_range){address, address};
}

const uint8_t *mcx_module_code(struct mcx_module *module, bool running, uintptr_t address,
                               size_t size)
{
    if (!mcx_range_holds(mcx_module_segment(module, address), address, size))
        return NULL;
    return running ? (const uint8_t *)address : mcx_contents_at(&module->contents, address, size);
}

uintptr_t mcx_module_call_target(struct mcx_module *module, bool running, uintptr_t return_address)
{
    const uint8_t *call =
        mcx_module_code(module, running, return_address - MCX_ARCH_CALL_SIZE, MCX_ARCH_CALL_SIZE);
    return call ? mcx_arch_call_target(call, return_address) : 0;
}

bool mcx_module_is_same_build(const struct mcx_module *a, const struct mcx_module *b)
{
    return mcx_same(a->build_id, b->build_id) && mcx_same(a->file, b->file) &&
           (a->build_id[0] || a->contents.fingerprint == b->contents.fingerprint);
}

// Without a build id, the headers must do: they have the size of each segment and of the file.
static bool has_same_headers(const struct mcx_module *module, const struct mcx_mapping *mapping)
{
    char piece[64];
    for (size_t at = 0; at + sizeof piece <= mcx_min(HEADERS_SIZE, mapping->size);
         at += sizeof piece)
        if (!mcx_contents_copy(&module->contents, piece, module->range.start + at, sizeof piece) ||
            !mcx_same_bytes(piece, (const char *)mapping->bytes + at, sizeof piece))
            return false;
    return true;
}

static bool open_as(const struct mcx_module *module, const char *file, struct mcx_mapping *mapping,
                    struct mcx_elf *elf)
{
    char build_id[MCX_BUILD_ID_SIZE];
    if (mcx_sys_map_file(file, mapping) && !mcx_elf_open(elf, mapping->bytes, mapping->size)) {
        mcx_elf_build_id(elf, build_id);
        if (mcx_same(build_id, module->build_id) &&
            (build_id[0] || !module->headers_apart || has_same_headers(module, mapping)))
            return true;
    }
    mcx_sys_unmap_file(mapping);
    return false;
}

bool mcx_module_open(const struct mcx_module *module, struct mcx_mapping *mapping,
                     struct mcx_elf *elf)
{
    return (module->number == 0 && open_as(module, "/proc/self/exe", mapping, elf)) ||
           open_as(module, module->file, mapping, elf);
}
