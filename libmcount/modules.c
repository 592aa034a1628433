#include "libmcount/modules.h"

#include <dlfcn.h>
#include <link.h>
#include <linux/limits.h>
#include <sys/auxv.h>

#include "gmon/text.h"
#include "libmcount/arch/arch.h"
#include "libmcount/process.h"
#include "libmcount/thread.h"

// Enough for the ELF header, the segment table and the build id.
enum { FINGERPRINT_WORDS = 128 };

struct search {
    uintptr_t address;
    struct mcx_image *found;
};

struct mcx_image *mcx_modules;
struct mcx_image mcx_executable = {.path = ""};

static bool holds(const struct mcx_image *module, uintptr_t address)
{
    return address >= module->low && address < module->high;
}

static uint64_t fingerprint(uintptr_t header)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < FINGERPRINT_WORDS; i++)
        hash = mcx_mix(hash, ((const uint64_t *)header)[i]);
    return hash;
}

static void read_segments(struct mcx_image *module, const ElfW(Phdr) * segments, size_t count)
{
    module->low = UINTPTR_MAX;
    for (const ElfW(Phdr) *segment = segments; segment < segments + count; segment++) {
        uintptr_t start = module->bias + segment->p_vaddr;
        if (segment->p_type == PT_LOAD) {
            module->low = (uintptr_t)mcx_min(module->low, start);
            module->high = (uintptr_t)mcx_max(module->high, start + segment->p_memsz);
        } else if (segment->p_type == PT_GNU_EH_FRAME) {
            mcx_fde_index_from_header(&module->unwind, start, segment->p_memsz);
        } else if (segment->p_type == PT_DYNAMIC) {
            module->dynamic = (const void *)start;
        } else if (segment->p_type == PT_NOTE && !module->build_id[0]) {
            mcx_elf_build_id_in_notes(mcx_cursor_in_memory(start, segment->p_memsz),
                                      module->build_id);
        }
    }
    module->unwind.end = module->high;
}

static const char *absolute_path(const char *name)
{
    size_t length = mcx_length(name);
    bool relative = name[0] != '/' && name[mcx_span(name, '/')];
    char *path = mcx_arena_take(&mcx_process.arena, (relative ? PATH_MAX : 0) + length + 1);
    if (!path)
        return "";
    long used = relative ? MCX_SYS(getcwd, path, PATH_MAX) : 0;
    if (used > 0)
        path[used - 1] = '/';
    mcx_copy(path + (used > 0 ? used : 0), name, length);
    return path;
}

static struct mcx_image *add_library(const char *name, uintptr_t bias, const ElfW(Phdr) * segments,
                                     size_t count)
{
    struct mcx_image *module = MCX_NEW(&mcx_process.arena, mcx_image);
    if (!module)
        return NULL;
    module->bias = bias;
    module->path = absolute_path(name);
    read_segments(module, segments, count);
    module->fingerprint = fingerprint(module->low);
    // The runtime is never unloaded, so neither is the libc that it needs.
    module->permanent =
        holds(module, (uintptr_t)mcx_modules_start) || holds(module, (uintptr_t)getauxval);
    MCX_PUSH(mcx_modules, module);
    return module;
}

#ifdef DLFO_STRUCT_HAS_EH_DBASE
enum { SEARCH_LOCKS = false };

// Apart from its caller, so that the large struct is off the stack before the module is read.
static MCX_NOINLINE const struct link_map *find_object(uintptr_t address,
                                                       const ElfW(Ehdr) * *header)
{
    struct dl_find_object object;
    if (_dl_find_object((void *)address, &object) != 0)
        return NULL;
    *header = object.dlfo_map_start;
    return object.dlfo_link_map;
}

static void ask_loader(void *argument)
{
    struct search *search = argument;
    const ElfW(Ehdr) * header;
    const struct link_map *map = find_object(search->address, &header);
    if (map && mcx_same_bytes(header, ELFMAG, SELFMAG))
        search->found =
            add_library(map->l_name, map->l_addr,
                        (const void *)((const char *)header + header->e_phoff), header->e_phnum);
}
#else
enum { SEARCH_LOCKS = true };

static int add_if_sought(struct dl_phdr_info *info, size_t size, void *argument)
{
    struct search *search = argument;
    (void)size;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uintptr_t start = info->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && search->address - start < segment->p_memsz) {
            search->found =
                add_library(info->dlpi_name, info->dlpi_addr, info->dlpi_phdr, info->dlpi_phnum);
            return 1;
        }
    }
    return 0;
}

static void ask_loader(void *search)
{
    dl_iterate_phdr(add_if_sought, search);
}
#endif

// libc unloads libraries without a word, so each use of one starts by checking that it is there.
static bool is_loaded(struct mcx_image *module)
{
    if (module->permanent)
        return true;
    bool gone = !mcx_sys_readable(module->low) || fingerprint(module->low) != module->fingerprint;
    if (MCX_SWAP_IF(module->unloaded, !gone, gone))
        MCX_EACH (mcx_state, thread, MCX_LOAD(mcx_threads))
            mcx_records_toggle(thread, module);
    return !gone;
}

static struct mcx_image *find(uintptr_t address, bool may_ask)
{
    if (holds(&mcx_executable, address))
        return &mcx_executable;
    struct search search = {address, NULL};
    MCX_EACH (mcx_image, module, MCX_LOAD(mcx_modules))
        if (holds(module, address) && is_loaded(module))
            search.found = module;
    if (!search.found && may_ask)
        mcx_arch_call_libc(ask_loader, &search);
    return search.found;
}

struct mcx_image *mcx_module_at(uintptr_t address)
{
    return find(address, true);
}

struct mcx_image *mcx_module_at_without_lock(uintptr_t address)
{
    return find(address, !SEARCH_LOCKS);
}

struct mcx_image *mcx_hooked_module_at(uintptr_t address)
{
    if (holds(&mcx_executable, address))
        return &mcx_executable;
    MCX_EACH (mcx_image, module, MCX_LOAD(mcx_modules))
        if (module->hooked && holds(module, address) && is_loaded(module))
            return module;
    return NULL;
}

void mcx_modules_review(void)
{
    MCX_EACH (mcx_image, module, MCX_LOAD(mcx_modules))
        if (!module->unloaded)
            is_loaded(module);
}

static bool open_as(const struct mcx_image *module, const char *path, struct mcx_mapping *mapping,
                    struct mcx_elf *elf)
{
    char build_id[MCX_BUILD_ID_SIZE];
    if (mcx_sys_map_file(path, mapping) && !mcx_elf_open(elf, mapping->bytes, mapping->size)) {
        mcx_elf_build_id(elf, build_id);
        if (mcx_same(build_id, module->build_id))
            return true;
    }
    mcx_sys_unmap_file(mapping);
    return false;
}

bool mcx_module_open(const struct mcx_image *module, struct mcx_mapping *mapping,
                     struct mcx_elf *elf)
{
    return (module == &mcx_executable && open_as(module, "/proc/self/exe", mapping, elf)) ||
           open_as(module, module->path, mapping, elf);
}

static int add_first_modules(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size, (void)unused;
    if (mcx_executable.high) {
        add_library(info->dlpi_name, info->dlpi_addr, info->dlpi_phdr, info->dlpi_phnum);
    } else {
        mcx_executable.bias = info->dlpi_addr;
        read_segments(&mcx_executable, info->dlpi_phdr, info->dlpi_phnum);
    }
    // The rest can wait until they are met, if meeting them is safe in a signal handler.
    return !SEARCH_LOCKS;
}

static void name_executable(void)
{
    char *path = mcx_arena_take(&mcx_process.arena, PATH_MAX);
    const char *started_as = (const char *)getauxval(AT_EXECFN);
    // A dynamic program with no interpreter was started as an argument to the loader.
    bool through_loader = getauxval(AT_BASE) == 0 && _r_debug.r_ldbase != 0;
    if (path && !through_loader &&
        MCX_SYS(readlinkat, AT_FDCWD, "/proc/self/exe", path, PATH_MAX - 1) > 0)
        mcx_executable.path = path;
    else if (started_as)
        mcx_executable.path = absolute_path(started_as);
}

// Static links leave out the unwind table's index.
static void index_executable(void)
{
    struct mcx_mapping mapping;
    struct mcx_elf elf;
    struct mcx_elf_section section;
    if (!mcx_module_open(&mcx_executable, &mapping, &elf))
        return;
    if (mcx_elf_section_named(&elf, ".eh_frame", &section))
        mcx_fde_index_build(&mcx_executable.unwind, &mcx_process.arena,
                            mcx_executable.bias + (uintptr_t)section.address, (size_t)section.size);
    mcx_sys_unmap_file(&mapping);
}

void mcx_modules_start(void)
{
    dl_iterate_phdr(add_first_modules, NULL);
    name_executable();
    if (!mcx_executable.unwind.count)
        index_executable();
}
