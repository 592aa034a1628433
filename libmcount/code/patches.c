#include "libmcount/code/patches.h"

#include <linux/membarrier.h>

#include "libmcount/base/pool.h"
#include "libmcount/base/process.h"

struct undo {
    struct mcx_patch patch;
    struct mcx_function *function;
};

static struct mcx_pool undos;
static uint32_t undo_count;
struct mcx_lock mcx_patches_lock;

// Through this file, no page is ever both writable and executable.
static int open_memory(void)
{
    // A forked child must register anew.
    return MCX_SYS(membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE, 0) == 0
               ? mcx_sys_open("/proc/thread-self/mem", O_WRONLY)
               : -1;
}

// Every CPU then drops what it has decoded.
static void close_memory(int memory)
{
    MCX_SYS(close, memory);
    MCX_SYS(membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE, 0);
}

// Anything other than `before` is a debugger's breakpoint.
static bool replace(int memory, uintptr_t address, mcx_code_unit before, mcx_code_unit after)
{
    return *(const volatile mcx_code_unit *)address == before &&
           MCX_SYS(pwrite64, memory, &after, sizeof after, address, 0) == sizeof after;
}

static bool apply(struct mcx_function *function, const struct mcx_patch *patch, bool for_good)
{
    if (!for_good && !mcx_is_unhooked_for_good(function)) {
        struct undo *undo = mcx_pool_reach(&undos, &mcx_process_arena, undo_count, sizeof *undo);
        if (!undo)
            return false;
        *undo = (struct undo){*patch, function};
        MCX_STORE(undo_count, undo_count + 1);
    }
    const int memory = open_memory();
    if (memory < 0)
        return false;
    const bool done = replace(memory, patch->address, patch->before, patch->after);
    close_memory(memory);
    return done;
}

bool mcx_patch_call(struct mcx_function *function, const struct mcx_module *module, uintptr_t pc,
                    bool for_good)
{
    // An instrumented function may also jump to a hook, and only the anchor's can be told then.
    const struct mcx_range targets = function->instrumented ? module->anchor : module->range;
    struct mcx_patch patch;
    return mcx_arch_patch_call(mcx_module_segment(module, pc - 1), pc, targets, &patch) &&
           (patch.before == patch.after || apply(function, &patch, for_good));
}

static bool patch_jumps_in(struct mcx_function *function, const struct mcx_module *module,
                           struct mcx_range code)
{
    struct mcx_patch patch;
    while (mcx_arch_patch_jump(code, module->anchor, &patch))
        if (!apply(function, &patch, false))
            return false;
    return true;
}

bool mcx_patch_jumps(struct mcx_function *function, struct mcx_module *module, uintptr_t pc)
{
    // The call may have gone to a clone.
    const uintptr_t target = mcx_module_call_target(module, true, pc);
    struct mcx_fde clone;
    if (mcx_function_in(target) == function && mcx_fde_find(&module->unwind, target, &clone))
        return patch_jumps_in(function, module, (struct mcx_range){clone.start, clone.end});
    return patch_jumps_in(function, function->module, function->code);
}

void mcx_patches_undo(void)
{
    const int memory = undo_count ? open_memory() : -1;
    while (undo_count > 0) {
        const struct undo *undo = MCX_AT(undos, undo, --undo_count);
        struct mcx_function *function = undo->function;
        if (mcx_is_unhooked_for_good(function) ||
            *(const mcx_code_unit *)undo->patch.address == undo->patch.before)
            continue;
        // One hook that is missing makes its counts lower bounds, so the rest may as well stay out.
        mcx_set_hooking(&function->treatment,
                        replace(memory, undo->patch.address, undo->patch.after, undo->patch.before)
                            ? MCX_HOOKED
                            : MCX_UNHOOKED_FOR_GOOD);
    }
    if (memory >= 0)
        close_memory(memory);
}
