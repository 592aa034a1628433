#include "libmcount/code/imports.h"

#include <linux/futex.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "libmcount/base/common.h"
#include "libmcount/base/sys.h"

struct mcx_object mcx_object_from(const struct dl_phdr_info *info)
{
    const uintptr_t page_size = getauxval(AT_PAGESZ);
    struct mcx_object object = {
        .file = info->dlpi_name, .bias = info->dlpi_addr, .range = {UINTPTR_MAX, 0}};
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        const uintptr_t start = info->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz;
        if (segment->p_type == PT_DYNAMIC)
            object.dynamic = (const void *)start;
        if (segment->p_type == PT_GNU_RELRO)
            object.sealed = (struct mcx_range){start & -page_size, end & -page_size};
        if (segment->p_type == PT_LOAD)
            object.range = (struct mcx_range){(uintptr_t)mcx_min(object.range.start, start),
                                              (uintptr_t)mcx_max(object.range.end, end)};
    }
    return object;
}

// The kernel adds nothing to the word, and says whether it could.
static bool is_writable(uintptr_t address)
{
    static int nobody;
    return MCX_SYS(futex, &nobody, FUTEX_WAKE_OP_PRIVATE, 0, 0, address,
                   FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0)) >= 0;
}

bool mcx_object_is_loading(const struct mcx_object *object)
{
    return object->sealed.start < object->sealed.end && is_writable(object->sealed.start);
}

bool mcx_import_rebind(const struct mcx_object *object, const struct mcx_import *import,
                       uintptr_t target)
{
    const uintptr_t word = (uintptr_t)import->word, page = word & -getauxval(AT_PAGESZ);
    const bool locked = !is_writable(word);
    // A word may also be in the code itself, which stays as it is.
    if (locked && (!mcx_range_holds(object->sealed, word, 1) ||
                   MCX_SYS(mprotect, page, 1, PROT_READ | PROT_WRITE) != 0))
        return false;
    MCX_STORE(*import->word, target);
    if (locked)
        MCX_SYS(mprotect, page, 1, PROT_READ);
    return true;
}
