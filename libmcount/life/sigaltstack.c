#include "libmcount/life/sigaltstack.h"

#include "libmcount/base/sys.h"
#include "libmcount/life/standins.h"
#include "libmcount/sampling/altstack.h"
#include "libmcount/sampling/sampler.h"
#include "libmcount/track/local.h"

int mcx_sigaltstack(int (*real)(const stack_t *, stack_t *), const stack_t *wanted, stack_t *old)
{
    struct mcx_thread *thread = mcx_thread_peek();
    // No sample may land on a stack that has not been looked at.
    uint64_t mask = mcx_sys_block_signals();
    const int result = real(wanted, old);
    if (result == 0 && thread) {
        if (old && mcx_altstack_is_ours(thread, old))
            *old = (stack_t){.ss_flags = SS_DISABLE};
        if (wanted)
            mcx_sampler_recheck(thread, &mask);
    }
    mcx_sys_restore_signals(mask);
    return result;
}

MCX_DEFINE_STANDIN(int, sigaltstack, (const stack_t *wanted, stack_t *old))
{
    return mcx_sigaltstack(MCX_TARGET(sigaltstack), wanted, old);
}
