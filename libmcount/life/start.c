#include "libmcount/life/start.h"

#include "libmcount/base/message.h"
#include "libmcount/base/options.h"
#include "libmcount/base/process.h"
#include "libmcount/base/timer.h"
#include "libmcount/code/dynamic.h"
#include "libmcount/code/modules.h"
#include "libmcount/hooks/calibration.h"
#include "libmcount/hooks/early.h"
#include "libmcount/life/checkpoints.h"
#include "libmcount/life/endings.h"
#include "libmcount/life/fork.h"
#include "libmcount/life/openmp.h"
#include "libmcount/life/standins.h"
#include "libmcount/life/threads.h"
#include "libmcount/life/walkers.h"
#include "libmcount/output/baseline.h"
#include "libmcount/output/history.h"
#include "libmcount/output/naming.h"
#include "libmcount/sampling/sampler.h"
#include "libmcount/track/stack.h"

static bool should_redirect(void)
{
    return mcx_options->redirect == MCX_UNSET ? !mcx_frame_pointers_are_walked()
                                              : mcx_options->redirect == MCX_ON;
}

void mcx_start(void)
{
    if (!mcx_process_claim())
        return;
    int saved_errno = errno;
    uint64_t mask = mcx_sys_block_signals();
    mcx_message_start();
    mcx_options_read();
    mcx_naming_start();
    mcx_modules_start();
    mcx_timer_start(mcx_dynamic_function);
    mcx_threads_start();
    mcx_sampler_prepare();
    mcx_endings_start();
    mcx_fork_start();
    mcx_openmp_start();

    mcx_local_start(&mcx_arrivals);
    mcx_functions_set_redirecting(true);
    mcx_calibrate();
    mcx_functions_set_redirecting(should_redirect());
    mcx_baseline_start(mcx_options->paused);
    mcx_history_start();
    mcx_checkpoints_start();
    struct mcx_thread *thread = mcx_thread_self();
    mcx_early_hand_over(thread);
    if (thread) {
        mcx_sampler_recheck(thread, &mask);
        mcx_stack_discount(thread);
    }
    mcx_sys_restore_signals(mask);
    errno = saved_errno;
}

__attribute__((constructor)) static void start_with_library(void)
{
    mcx_start();
    mcx_standins_bind(true);
}
