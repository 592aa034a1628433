// Every tuned time, share and threshold, with its reason. A name ends in its unit, or is a ratio
// with "per" in it, or a count. The sizes of buffers and tables stand beside those.
#ifndef MCX_TUNING_H
#define MCX_TUNING_H

enum { MCX_US = 1000, MCX_MS = 1000 * MCX_US };

// The budget for timing: track/budget.c.
enum {
    // A thread starts with this much, so that a small program is timed throughout.
    MCX_ALLOWANCE_NS = MCX_MS,
    // Where timing is dear, the allowance pays for at least this many calls.
    MCX_ALLOWANCE_CALLS = 25000,
    // A thread earns 1.5% of its time. Caches and predictors lose as much again.
    MCX_TIME_PER_INCOME = 64,
    // Calls this long are timed at any balance, so no slow call is missed.
    MCX_ALWAYS_TIMED_NS = 40 * MCX_US,
    // Calls that grow this long are timed again: it costs them under 1%.
    MCX_LONG_CALL_NS = 10 * MCX_US,
    // Light mode unhooks only below this self time. Above it, a hook is nothing.
    MCX_TINY_CALL_NS = MCX_US,
    // A slow path that takes longer without unwinding was held up, and is not charged.
    MCX_STALLED_NS = 200 * MCX_US,
    // In debt, one new function is tried in each such time, as its one call may be long.
    MCX_TRIAL_PERIOD_NS = 500 * MCX_US,
    // This many trials can be saved up, since new functions come in bursts.
    MCX_SAVED_TRIALS = 100,
    // A first review comes early, so a big flat program pays little for each function.
    MCX_FIRST_REVIEW_CALLS = 4,
    // Reviews are this far apart at most, which bounds what is overspent.
    MCX_MOST_REVIEW_CALLS = 250,
    // This many calls are worth a slow path, or a patch, at any balance.
    MCX_HOT_CALLS = 1000,
    // In debt, the hottest arcs still get a spot check this seldom, to show their paths.
    MCX_SLOW_PATHS_PER_SPOT_CHECK = 4,
    // During a pause, light mode unhooks a function after this many calls.
    MCX_CALLS_WHILE_PAUSED = 250,
};

// The clock: track/clock.c.
enum {
    // No thread leaves the CPU and comes back in less.
    MCX_LOWEST_GAP_LIMIT_NS = 2 * MCX_US,
    // Beside a gap this long, reading the CPU clock costs under 1%.
    MCX_HIGHEST_GAP_LIMIT_NS = 100 * MCX_US,
    // The CPU clock is read this often, to catch waits in short gaps.
    MCX_CHECK_PERIOD_NS = 2 * MCX_MS,
    // Where system calls are slow, those three rise to this many readings of the CPU clock.
    MCX_LEAST_GAP_PER_CHECK = 4,
    // Less is the difference between reading two clocks, and no waiting.
    MCX_LEAST_WAIT_NS = MCX_US,
};

// Samples.
enum {
    // The kernel's clock interrupt sets the rate, and none is faster than this.
    MCX_SAMPLE_PERIOD_NS = MCX_MS,
    // Where unwinding is slow, samples come less often, and take about a tenth of the time.
    MCX_TIME_PER_SAMPLE = 10,
    // CPU time this long without a sample is a loss: five interrupts at 100 Hz.
    MCX_LONGEST_SILENCE_NS = 50 * MCX_MS,
    // Samples stop for at most this long when glibc takes their signal.
    MCX_WATCH_PERIOD_NS = 10 * MCX_MS,
    // Samples cannot tell the length of a shorter counted call.
    MCX_SHORTEST_STALL_NS = 4 * MCX_MS,
    // With fewer, a timed path is split by its callees' calls times their means.
    MCX_ENOUGH_SAMPLES = 8,
    // Less misplaced time does not change the picture, and is not worth a warning.
    MCX_LEAST_LOSS_PERCENT = 3,
};

// Waiting and slow calls.
enum {
    // A call that blocks takes longer than this.
    MCX_SHORTEST_BLOCK_NS = 3 * MCX_US,
    // A shorter wait is not worth asking the kernel whether it blocked.
    MCX_LEAST_DOUBTED_NS = 100 * MCX_US,
    // This much waiting of unknown origin is worth an inquiry.
    MCX_ENOUGH_TO_INQUIRE_NS = 2 * MCX_MS,
    // Everything is timed during an inquiry, so it gives up after this long.
    MCX_LONGEST_INQUIRY_NS = 100 * MCX_MS,
    // An inquiry ends once it has caught this many waits.
    MCX_ENOUGH_CATCHES = 3,
    // A thread's inquiries may take this long in all,
    MCX_INQUIRY_ALLOWANCE_NS = 200 * MCX_MS,
    // and one part in this many of the run besides,
    MCX_AGE_PER_INQUIRY = 100,
    // but no more than this many times the waiting that is in doubt.
    MCX_INQUIRY_PER_DOUBT = 8,
    // Less of a wait in progress is the writer's own delay in reading.
    MCX_LEAST_OPEN_WAIT_NS = 20 * MCX_US,
    // A thread is shown as blocked after this long in a blocking call,
    MCX_LEAST_IN_CALL_NS = MCX_MS,
    // or this long elsewhere: a wait for a CPU is seldom longer.
    MCX_LEAST_BLOCKED_NS = 50 * MCX_MS,
    // Calls this long are kept one by one. The manual promises it.
    MCX_SLOW_CALL_NS = 50 * MCX_US,
    // Each such part of a run keeps its longest calls, so the timeline has no holes.
    MCX_SLOW_CALL_PERIODS = 64,
    // Jumps that follow each other this closely are not each worth an unwind,
    MCX_SHORT_STAY_NS = 50 * MCX_US,
    // so one in this many gets one. A prime keeps out of step with loops.
    MCX_JUMPS_PER_UNWIND = 61,
    // Parallel regions that start oftener than this reuse the last unwind.
    MCX_REGION_UNWIND_PERIOD_NS = 100 * MCX_US,
    // Shorter work is not worth taking a cache line from a team's leader.
    MCX_NOTABLE_WORK_TICKS = 20000,
};

// Checkpoints.
enum {
    // Threads look this often for periodic work, which costs a system call.
    MCX_PULSE_NS = 40 * MCX_MS,
    // Where checkpoints are cheap, a kill loses about this much.
    MCX_CHECKPOINT_PERIOD_NS = 1000 * MCX_MS,
    // Checkpoints take under 1% of the CPU time,
    MCX_CPU_PER_CHECKPOINT = 110,
    // or in a process that is mostly idle, 0.2% of one CPU.
    MCX_WALL_PER_CHECKPOINT = 500,
    // A run that is killed after 2 s has a profile, whatever that costs.
    MCX_LATEST_FIRST_CHECKPOINT_NS = 1800 * MCX_MS,
    // A kill loses at most 5 s,
    MCX_LONGEST_CHECKPOINT_PERIOD_MS = 4000,
    // unless checkpoints would then take over 3% of the CPU time.
    MCX_LEAST_CPU_PER_CHECKPOINT = 33,
    // A plugin's host may leave unseen, so its first calls each end with one.
    MCX_FREE_PLUGIN_CHECKPOINTS = 8,
    // With the system calls around it, a slice stays under 2 ms.
    MCX_SLICE_NS = 750 * MCX_US,
    // The program keeps four fifths of its thread during a checkpoint.
    MCX_BETWEEN_SLICES_NS = 3 * MCX_MS,
    // A thread that blocks for less writes no checkpoint there,
    MCX_LEAST_PATIENCE_NS = 250 * MCX_MS,
    // and one that blocks for this long always does.
    MCX_MOST_PATIENCE_MS = 3700,
    // The system calls that wake blocked threads get 0.3% of the elapsed time,
    MCX_TIME_PER_REST = 333,
    // and may save up their share of this long.
    MCX_REST_SAVING_NS = 500 * MCX_MS,
    // A forked child with fewer calls has only prepared an exec,
    MCX_FEW_CHILD_CALLS = 500,
    // unless it has used this much CPU time.
    MCX_SHORT_CHILD_NS = 8 * MCX_MS,
};

#endif
