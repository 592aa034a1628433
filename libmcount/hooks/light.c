#include "libmcount/hooks/light.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/options.h"
#include "libmcount/base/tuning.h"
#include "libmcount/code/modules.h"
#include "libmcount/code/patches.h"
#include "libmcount/track/budget.h"
#include "libmcount/track/local.h"
#include "libmcount/track/recording.h"

// A library that could be unloaded might not be there to have its hooks put back.
static bool can_be_undone(const struct mcx_module *module)
{
    return module->contents.permanent;
}

static void unhook(const struct mcx_site *site, uintptr_t pc, bool for_good)
{
    struct mcx_function *function = site->function;
    if (mcx_patch_call(function, site->module, pc, for_good)) {
        mcx_set_hooking(&function->treatment,
                        for_good ? MCX_UNHOOKED_FOR_GOOD : MCX_UNHOOKED_FOR_NOW);
    } else if (!mcx_is_unhooked(function)) {
        function->unpatchable = true;
        mcx_lose(MCX_LOSS_PATCHING);
    }
}

void mcx_light_review(const struct mcx_stats *stats, const struct mcx_site *site, uintptr_t pc,
                      uint64_t calls)
{
    const struct mcx_function *function = site->function;
    if (!mcx_options->light || function->unpatchable || !mcx_local.thread->records.being_sampled)
        return;
    const bool for_good = mcx_budget_is_hot(stats, calls);
    const bool for_now = mcx_recording->paused && stats->timed + calls >= MCX_CALLS_WHILE_PAUSED &&
                         can_be_undone(site->module) && can_be_undone(function->module);
    if (!(for_good || for_now) || !mcx_lock(&mcx_patches_lock, false))
        return;
    if (for_good || mcx_recording->paused)
        unhook(site, pc, for_good);
    mcx_unlock(&mcx_patches_lock);
}

bool mcx_light_drop_hook(struct mcx_function *function, uintptr_t pc, bool called)
{
    if (!function || !mcx_is_unhooked(function))
        return false;
    if (function->unpatchable || !mcx_lock(&mcx_patches_lock, false))
        return true;
    struct mcx_module *module = mcx_module_at_without_lock(pc - 1);
    if (mcx_is_unhooked(function) && module &&
        (mcx_is_unhooked_for_good(function) || can_be_undone(module)))
        function->unpatchable = !(called ? mcx_patch_call(function, module, pc, false)
                                         : mcx_patch_jumps(function, module, pc));
    mcx_unlock(&mcx_patches_lock);
    return true;
}

void mcx_light_resume(void)
{
    if (!mcx_options->light || !mcx_lock(&mcx_patches_lock, true))
        return;
    mcx_patches_undo();
    mcx_unlock(&mcx_patches_lock);
}
