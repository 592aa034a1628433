#include "libmcount/hooks/loader_calls.h"

#include "gmon/text.h"
#include "libmcount/arch/arch.h"
#include "libmcount/base/dynamic.h"
#include "libmcount/hooks/records.h"
#include "libmcount/modules.h"

bool mcx_shims_in_front;

static bool looks_at_caller(const char *name)
{
    return mcx_same(name, "dlsym") || mcx_same(name, "dlvsym") || mcx_same(name, "dlopen") ||
           mcx_same(name, "dlmopen");
}

bool mcx_may_jump_to_loader(const struct mcx_site *site)
{
    struct mcx_image *module = site->module;
    struct mcx_loader_imports *imports = &module->loader_imports;
    if (mcx_shims_in_front || !module->dynamic)
        return false;
    // Threads that race here write the same values.
    if (!MCX_LOAD(imports->known)) {
        imports->count = mcx_dynamic_imports(module->dynamic, module->bias, looks_at_caller,
                                             imports->words, MCX_COUNT_OF(imports->words));
        MCX_STORE(imports->known, true);
    }
    for (size_t i = 0; i < imports->count; i++)
        if (mcx_arch_may_jump_through(site, imports->words[i]))
            return true;
    return false;
}

bool mcx_may_be_plt_entry(const struct mcx_site *site, uintptr_t target, size_t size)
{
    return (target < site->callee->start || target >= site->callee->end) &&
           target >= site->module->low && target <= site->module->high - size &&
           mcx_sys_readable(target & -(uintptr_t)MCX_WORD) &&
           mcx_sys_readable((target + size - 1) & -(uintptr_t)MCX_WORD);
}
