#include "libmcount/code/loader.h"

#include <dlfcn.h>
#include <linux/limits.h>
#include <sys/auxv.h>

#include "gmon/text.h"
#include "libmcount/base/detour.h"
#include "libmcount/base/process.h"
#include "libmcount/code/imports.h"

struct search {
    uintptr_t address;
    struct mcx_module *found;
};

// How many objects at the head of the loader's list can never be unloaded.
static size_t permanent_count;

// The loader puts itself among the objects that the program started with, but not always last.
static void count_permanent(void)
{
    bool past_loader = !_r_debug.r_ldbase;
    for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next, permanent_count++) {
        const struct link_map *user = _r_debug.r_map;
        while (past_loader && user != map &&
               !(user->l_ld && mcx_dynamic_needs(user->l_ld, user->l_addr, map->l_name)))
            user = user->l_next;
        if (past_loader && user == map)
            break;
        past_loader |= map->l_addr == _r_debug.r_ldbase;
    }
}

static bool is_permanent(uintptr_t bias, struct mcx_range range)
{
    const struct link_map *map = _r_debug.r_map;
    for (size_t i = 0; i < permanent_count; i++, map = map->l_next)
        if (map->l_addr == bias && mcx_range_holds(range, (uintptr_t)map->l_ld, 1))
            return true;
    // The runtime is never unloaded, wherever it stands.
    return mcx_range_holds(range, (uintptr_t)count_permanent, 1);
}

// The loader frees a name when it unloads the library, so the kernel reads it.
static size_t length_of(const struct mcx_contents *contents, uintptr_t name)
{
    char piece[64];
    for (size_t length = 0; length < PATH_MAX;) {
        const size_t size = sizeof piece - (name + length) % sizeof piece;
        if (!mcx_contents_copy(contents, piece, name + length, size))
            return 0;
        for (size_t i = 0; i < size; i++, length++)
            if (!piece[i])
                return length;
    }
    return 0;
}

static const char *absolute_file(const struct mcx_contents *contents, const char *name)
{
    const size_t length = length_of(contents, (uintptr_t)name);
    char *file = mcx_arena_take(&mcx_process_arena, length + 1);
    if (!file || !mcx_contents_copy(contents, file, (uintptr_t)name, length))
        return "";
    if (file[0] == '/' || !file[mcx_span(file, '/')])
        return file;
    char *whole = mcx_arena_take(&mcx_process_arena, PATH_MAX + length + 1);
    long used = whole ? MCX_SYS(getcwd, whole, PATH_MAX) : 0;
    if (used <= 0)
        return file;
    whole[used - 1] = '/';
    mcx_copy(whole + used, file, length);
    return whole;
}

static struct mcx_module *new_library(uintptr_t bias, struct mcx_range range)
{
    struct mcx_module *module = MCX_NEW(&mcx_process_arena, mcx_module);
    if (module) {
        module->bias = bias;
        module->contents.permanent = is_permanent(bias, range);
    }
    return module;
}

#ifdef DLFO_STRUCT_HAS_EH_DBASE
enum { SEARCH_LOCKS = false };

static const struct link_map *find_object(uintptr_t address, struct mcx_range *range)
{
    struct dl_find_object object;
    if (_dl_find_object((void *)address, &object) != 0)
        return NULL;
    *range = (struct mcx_range){(uintptr_t)object.dlfo_map_start, (uintptr_t)object.dlfo_map_end};
    return object.dlfo_link_map;
}

static struct mcx_module *open_object(const struct link_map *map, struct mcx_range range)
{
    struct mcx_contents reader = {.permanent = false};
    const struct link_map *known = _r_debug.r_map;
    for (size_t i = 0; i < permanent_count && !reader.permanent; i++, known = known->l_next)
        reader.permanent = known == map;
    struct link_map copy;
    struct mcx_module *module = mcx_contents_copy(&reader, &copy, (uintptr_t)map, sizeof copy)
                                    ? new_library(copy.l_addr, range)
                                    : NULL;
    if (module)
        module->file = copy.l_name;
    return module;
}

static size_t find_segments(const struct mcx_module *module, uintptr_t *segments)
{
    ElfW(Ehdr) header;
    if (!mcx_contents_copy(&module->contents, &header, *segments, sizeof header) ||
        !mcx_same_bytes(&header, ELFMAG, SELFMAG))
        return 0;
    *segments += header.e_phoff;
    return header.e_phnum;
}

static void ask_loader(void *argument)
{
    struct search *search = argument;
    struct mcx_range range;
    const struct link_map *map = find_object(search->address, &range);
    struct mcx_module *module = map ? open_object(map, range) : NULL;
    if (!module)
        return;
    uintptr_t segments = range.start;
    size_t count = find_segments(module, &segments);
    module->file = absolute_file(&module->contents, module->file);
    // All of it may have been freed meanwhile, and be another library's by now.
    if (mcx_module_read_segments(module, (const void *)segments, count) &&
        module->contents.range.start == range.start && find_object(search->address, &range) == map)
        search->found = module;
}
#else
enum { SEARCH_LOCKS = true };

static int take_if_sought(struct dl_phdr_info *info, size_t size, void *argument)
{
    struct search *search = argument;
    bool holds = false;
    (void)size;
    for (const ElfW(Phdr) *at = info->dlpi_phdr; at < info->dlpi_phdr + info->dlpi_phnum; at++)
        holds |=
            at->p_type == PT_LOAD && search->address - info->dlpi_addr - at->p_vaddr < at->p_memsz;
    if (!holds)
        return 0;
    struct mcx_module *module = new_library(info->dlpi_addr, mcx_object_from(info).range);
    if (module && mcx_module_read_segments(module, info->dlpi_phdr, info->dlpi_phnum)) {
        module->file = absolute_file(&module->contents, info->dlpi_name);
        search->found = module;
    }
    return 1;
}

static void ask_loader(void *search)
{
    dl_iterate_phdr(take_if_sought, search);
}
#endif

bool mcx_loader_locks(void)
{
    return SEARCH_LOCKS;
}

struct mcx_module *mcx_loader_find(uintptr_t address)
{
    struct search search = {address, NULL};
    mcx_call_with_room(ask_loader, &search);
    return search.found;
}

static int read_executable(struct dl_phdr_info *info, size_t size, void *argument)
{
    struct mcx_module *executable = argument;
    (void)size;
    executable->bias = info->dlpi_addr;
    executable->contents.permanent = true;
    mcx_module_read_segments(executable, info->dlpi_phdr, info->dlpi_phnum);
    // Here, as no other thread can change the list meanwhile.
    count_permanent();
    return 1;
}

static void name_executable(struct mcx_module *executable)
{
    char *file = mcx_arena_take(&mcx_process_arena, PATH_MAX);
    const char *started_as = (const char *)getauxval(AT_EXECFN);
    // A dynamic program with no interpreter was started as an argument to the loader.
    bool through_loader = getauxval(AT_BASE) == 0 && _r_debug.r_ldbase != 0;
    if (file && !through_loader &&
        MCX_SYS(readlinkat, AT_FDCWD, "/proc/self/exe", file, PATH_MAX - 1) > 0)
        executable->file = file;
    else if (started_as)
        executable->file = absolute_file(&executable->contents, started_as);
}

// Static links leave out the unwind table's index.
static void index_executable(struct mcx_module *executable)
{
    struct mcx_mapping mapping;
    struct mcx_elf elf;
    struct mcx_elf_section section;
    if (!mcx_module_open(executable, &mapping, &elf))
        return;
    if (mcx_elf_section_named(&elf, ".eh_frame", &section))
        mcx_fde_index_build(&executable->unwind, &mcx_process_arena,
                            executable->bias + (uintptr_t)section.address, (size_t)section.size);
    mcx_sys_unmap_file(&mapping);
}

void mcx_loader_start(struct mcx_module *executable)
{
    dl_iterate_phdr(read_executable, executable);
    name_executable(executable);
    if (!executable->unwind.count)
        index_executable(executable);
}
