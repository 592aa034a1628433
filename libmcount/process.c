#include "libmcount/process.h"

#include <pthread.h>
#include <sys/mman.h>

#include "libmcount/base/message.h"
#include "libmcount/base/sys.h"
#include "libmcount/clock.h"
#include "libmcount/endings.h"
#include "libmcount/hooks/calibration.h"
#include "libmcount/hooks/cells.h"
#include "libmcount/hooks/early.h"
#include "libmcount/modules.h"
#include "libmcount/options.h"
#include "libmcount/output/files.h"
#include "libmcount/recording.h"
#include "libmcount/sampling/sampler.h"
#include "libmcount/timer.h"

#ifndef MADV_WIPEONFORK
#define MADV_WIPEONFORK 18
#endif

struct mcx_gate mcx_gate;
struct mcx_process mcx_process;

static struct mcx_gate *executable_gate;

static void open_gate(void)
{
    MCX_STORE(mcx_gate.table_offset, (uintptr_t)&mcx_current_table - mcx_arch_thread_pointer());
    // With no call to count, looking in the cells would only slow the timed ones.
    if (!mcx_options.exact)
        mcx_gate.cells_offset = (uintptr_t)&mcx_current_cells - mcx_arch_thread_pointer();
    if (executable_gate)
        executable_gate->cells_offset = mcx_gate.cells_offset;
}

void mcx_process_open_anchor(struct mcx_gate *gate, bool permanent)
{
    MCX_SYS(madvise, gate, sizeof *gate, MADV_WIPEONFORK);
    gate->cells_offset = mcx_gate.cells_offset;
    if (permanent)
        executable_gate = gate;
}

static MCX_NOINLINE void notice_fork(void)
{
    uint64_t mask = mcx_sys_block_signals();
    open_gate();
    if (mcx_process.pid != mcx_pid()) {
        mcx_process.pid = mcx_pid();
        mcx_process.forked = true;
        mcx_threads_forked();
        mcx_recording_forked();
    }
    mcx_sys_restore_signals(mask);
}

bool mcx_process_running(void)
{
    if (!mcx_gate.table_offset && MCX_LOAD(mcx_process.started))
        notice_fork();
    return mcx_gate.table_offset;
}

bool mcx_process_owns_profile(void)
{
    return mcx_process_running() && mcx_process.pid == mcx_pid();
}

void mcx_process_start(void)
{
    if (!MCX_SWAP_IF(mcx_process.pid, 0, mcx_pid()))
        return;
    int saved_errno = errno;
    uint64_t mask = mcx_sys_block_signals();
    mcx_message_start();
    mcx_options_read();
    mcx_files_start();
    mcx_modules_start();
    mcx_timer_start();
    mcx_threads_start();
    mcx_sampler_prepare();
    mcx_endings_start();
    // Emulators and old kernels do not clear the gate.
    pthread_atfork(NULL, NULL, notice_fork);
    MCX_SYS(madvise, &mcx_gate, sizeof mcx_gate, MADV_WIPEONFORK);

    open_gate();
    MCX_STORE(mcx_process.started, true);
    mcx_calibrate();
    mcx_recording_start();
    struct mcx_state *thread = mcx_thread_self();
    mcx_early_hand_over(thread);
    if (thread)
        mcx_clock_discount(thread);
    mcx_sys_restore_signals(mask);
    errno = saved_errno;
}

__attribute__((constructor)) static void start_with_library(void)
{
    mcx_process_start();
}
