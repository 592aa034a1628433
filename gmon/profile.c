#include "gmon/profile.h"

// gprof merges files without comparing their rates, so a metric's rate must never change.
const struct mcx_metric_info mcx_metrics[MCX_METRICS] = {
    [MCX_METRIC_CPU] = {"cpu", "seconds", 's', 10000, 100000},
    [MCX_METRIC_WALL] = {"wall", "seconds", 's', 10000, 100000},
    [MCX_METRIC_INSTRUCTIONS] = {"instructions", "M-instr", 'I', 100, 10000},
    [MCX_METRIC_CYCLES] = {"cycles", "M-cycles", 'C', 100, 10000},
    [MCX_METRIC_L1_READS] = {"l1-reads", "M-L1read", 'R', 100, 10000},
    [MCX_METRIC_L1_MISSES] = {"l1-misses", "k-L1miss", 'L', 1, 1000},
    [MCX_METRIC_CACHE_MISSES] = {"cache-misses", "k-misses", 'M', 10, 100},
    [MCX_METRIC_BRANCH_MISSES] = {"branch-misses", "k-brmiss", 'B', 10, 100},
    [MCX_METRIC_PAGE_FAULTS] = {"page-faults", "faults", 'F', 1, 1},
};

const char *mcx_loss_text(uint64_t kind)
{
    static const char *const texts[MCX_LOSS_KINDS] = {
        [MCX_LOSS_CALLS] = "calls were not counted",
        [MCX_LOSS_MEMORY] = "requests for memory failed",
        [MCX_LOSS_STUBS] = "call sites were not timed, as the return stubs ran out",
        [MCX_LOSS_REDIRECTION] = "call sites were not timed, as their return addresses are guarded",
        [MCX_LOSS_PATHS] = "call paths were cut short at the limit on their number",
        [MCX_LOSS_SAMPLER] = "threads could not be sampled",
        [MCX_LOSS_REGION_ENDS] = "region ends had no beginning",
        [MCX_LOSS_REGION_OPENS] = "regions were never ended",
        [MCX_LOSS_REGIONS] = "regions were not recorded, being too many or too deep",
        [MCX_LOSS_JUMPS] = "ms may be on the wrong function, after jumps that were not seen",
        [MCX_LOSS_SAMPLES] = "ms of CPU time went unsampled, so figures from samples are rough",
        [MCX_LOSS_USER_SAMPLES] =
            "threads use io_uring, so were sampled in user code only; a wait may have ended early",
        [MCX_LOSS_PATCHING] =
            "hooks could not be replaced, so their functions were counted as in the default mode",
        [MCX_LOSS_PARALLEL] = "modules or functions ran OpenMP code that could not be followed",
        [MCX_LOSS_MULTIPLEXED] = "threads had to share a counter, so their events are estimates",
        [MCX_LOSS_SIGNAL_STACK] = "threads could not be sampled on their alternate signal stacks",
        [MCX_LOSS_OLD_KERNEL] = "threads were sampled in user code only, as the kernel is old",
        [MCX_LOSS_EVENTS] = "ms ran in threads that met no hook, whose events are not counted",
    };
    return kind < MCX_LOSS_KINDS ? texts[kind] : NULL;
}
