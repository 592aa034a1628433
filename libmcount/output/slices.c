#include "libmcount/output/slices.h"

#include "gmon/pace.h"
#include "libmcount/arch/arch.h"
#include "libmcount/base/message.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/timer.h"
#include "libmcount/base/tuning.h"
#include "libmcount/output/history.h"

enum { STEPS_PER_LOOK = 500, STACK_SIZE = 128 << 10 };

static struct {
    void (*work)(void);
    void (*let_go)(void);
    char *stack;
    void *put_aside;  // the work's stack pointer
    void *lender;     // that of the thread which is running a slice
    uint64_t end;     // of the slice, by the timer
    uint64_t end_cpu; // the same, on the thread's CPU clock
    bool resumed;     // this slice is not the first
} job;

static void end_slice(void)
{
    job.let_go();
    mcx_arch_switch_stack(&job.put_aside, job.lender, NULL);
}

// Other threads count steps too, in code that they share with the writer.
static void look(void)
{
    mcx_pace.steps = STEPS_PER_LOOK;
    if ((uintptr_t)__builtin_frame_address(0) - (uintptr_t)job.stack >= STACK_SIZE ||
        mcx_timer_read() < job.end)
        return;
    // A thread that was put off the CPU would have been held up anyway.
    const uint64_t left = mcx_excess(job.end_cpu, mcx_sys_clock(CLOCK_THREAD_CPUTIME_ID));
    job.end = mcx_timer_read() + mcx_ticks_from_ns(left);
    if (!left)
        end_slice();
}

void mcx_slices_start_anew(void)
{
    if (mcx_pace.look && job.resumed)
        end_slice();
}

static void start(void)
{
    job.work();
    MCX_STORE(job.work, NULL);
    mcx_arch_switch_stack(&job.put_aside, job.lender, NULL);
}

static void run(bool starting, bool to_end)
{
    const uint64_t began = mcx_timer_system(), cpu = mcx_sys_clock(CLOCK_THREAD_CPUTIME_ID);
    const struct mcx_quiet quiet = mcx_quiet_begin();
    if (starting)
        mcx_history_begin_checkpoint();
    if (job.stack) {
        job.end = mcx_timer_read() + mcx_ticks_from_ns(MCX_SLICE_NS);
        job.end_cpu = cpu + MCX_SLICE_NS;
        job.resumed = !starting;
        mcx_pace = (struct mcx_pace){to_end ? NULL : look, STEPS_PER_LOOK};
        mcx_arch_switch_stack(&job.lender, starting ? job.stack + STACK_SIZE : job.put_aside,
                              starting ? start : NULL);
        mcx_pace.look = NULL;
    } else {
        job.work();
        MCX_STORE(job.work, NULL);
    }
    mcx_quiet_end(quiet);
    mcx_history_note_slice(to_end ? 0 : mcx_timer_system() - began,
                           mcx_excess(mcx_sys_clock(CLOCK_THREAD_CPUTIME_ID), cpu));
}

bool mcx_slices_are_under_way(void)
{
    return MCX_LOAD(job.work);
}

void mcx_slices_run(void (*work)(void), void (*let_go)(void))
{
    const bool starting = !job.work;
    // A hardware shadow stack forbids changing stacks, as it does changing return addresses.
    if (starting && !job.stack && mcx_arch_can_redirect())
        job.stack = mcx_pages_map(STACK_SIZE);
    if (starting) {
        job.let_go = let_go;
        MCX_STORE(job.work, work);
    }
    run(starting, false);
}

void mcx_slices_finish(void)
{
    if (job.work)
        run(false, true);
}

void mcx_slices_forget(void)
{
    job.work = NULL;
    mcx_pace.look = NULL;
}
