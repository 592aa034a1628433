// The profile model: what the runtime measures, and what the companion file (gmon.out.mcx) holds.
//
// Every record is a row of 64-bit fields, stored in the order declared here. Fields, flags and
// enumerators are only ever appended: doc/file-format.md is the contract. Usable anywhere.
#ifndef MCX_GMON_PROFILE_H
#define MCX_GMON_PROFILE_H

#include <stddef.h>
#include <stdint.h>

// An index that refers to nothing.
#define MCX_NONE UINT64_MAX

#define MCX_COMPANION_SUFFIX ".mcx"
// After gmon.out's name: where checkpoints go once the program has asked for a dump.
#define MCX_CHECKPOINT_SUFFIX ".checkpoint"
// After the name of a file that is still being written.
#define MCX_TEMPORARY_SUFFIX ".tmp"
// Before a run's family, in the name of the file that asks it to record: see doc/file-format.md.
#define MCX_WINDOW_PREFIX ".mcountx-window."
#define MCX_COMPANION_MAGIC "mcountx\n"
enum { MCX_COMPANION_VERSION = 1 };

// The rows that stand for no function of the program's.
#define MCX_OVERHEAD_SYMBOL "mcountx_overhead"
#define MCX_OUTSIDE_SYMBOL "mcountx_outside"
#define MCX_WAITING_SYMBOL "mcountx_openmp_wait" // in gmon.out, for all MCX_FUNCTION_WAITING

// What a profile's "cost" fields count: nanoseconds for the first two, else events.
enum mcx_metric {
    MCX_METRIC_CPU,
    MCX_METRIC_WALL,
    MCX_METRIC_INSTRUCTIONS,
    MCX_METRIC_CYCLES,
    MCX_METRIC_L1_READS,
    MCX_METRIC_L1_MISSES,
    MCX_METRIC_CACHE_MISSES,
    MCX_METRIC_BRANCH_MISSES,
    MCX_METRIC_PAGE_FAULTS,
    MCX_METRICS
};

struct mcx_metric_info {
    const char *name; // as MCOUNTX_CLOCK or MCOUNTX_EVENT spells it
    const char *unit; // in gmon.out: at most 15 bytes
    char abbreviation;
    uint32_t rate;          // histogram ticks per unit
    uint32_t cost_per_tick; // nanoseconds or events
};

extern const struct mcx_metric_info mcx_metrics[MCX_METRICS];

enum mcx_run_flags {
    MCX_RUN_EXACT = 1 << 0,        // MCOUNTX_MODE=exact: no function was demoted to counting
    MCX_RUN_LINES = 1 << 1,        // every thread was sampled throughout
    MCX_RUN_SYSTEM_TIMER = 1 << 2, // clock_gettime stood in for the CPU's counter
    MCX_RUN_PARTIAL = 1 << 3,      // paused or reset: covers less than the process's life
    MCX_RUN_FORKED = 1 << 4,       // a forked child: covers the time since the fork
    MCX_RUN_DUMPED = 1 << 5,       // written on request, while the program ran on
    MCX_RUN_UNREDIRECTED = 1 << 6, // no return was redirected: -pg times come from samples alone
    MCX_RUN_CHECKPOINT = 1 << 7,   // a periodic write: if it is the last, the run was cut short
    MCX_RUN_EXEC = 1 << 8,         // the program ended by exec
    MCX_RUN_WINDOW = 1 << 9,       // one profile less an earlier one, made by the tools
    MCX_RUN_WAITS = 1 << 10,       // time off the CPU was recorded: only with MCX_METRIC_CPU
    MCX_RUN_LIGHT = 1 << 11,       // MCOUNTX_MODE=light: hot, tiny functions may be patched
    MCX_RUN_NAMED_JOB = 1 << 12,   // `family` comes from the launcher's name for the MPI job
    // These two are set in the finished file, afterwards.
    MCX_RUN_FOLLOWED = 1 << 13,     // a later run has started, which was to replace this profile
    MCX_RUN_WRITE_FAILED = 1 << 14, // the process could not write its last profile
    MCX_RUN_ON_CALL = 1 << 15,      // started paused and paused now, so a window may be asked of it
};

// The low bits of a run's id count the process's writes, and the rest is the same for all of them.
enum { MCX_RUN_WRITE_BITS = 24 };

enum { MCX_ANCESTORS = 3 };

// total = overhead + outside + the sum of every path's self.
struct mcx_run {
    uint64_t id; // never 0; also in the header of each gmon.out written with this profile
    uint64_t pid;
    uint64_t metric;
    uint64_t flags;
    uint64_t cpu_ns; // the process's, less pauses
    uint64_t wall_ns;
    uint64_t total;
    uint64_t overhead;
    uint64_t outside;
    uint64_t timer_hz;
    uint64_t timed_call_ps; // what the hooks add to a call, as calibrated
    uint64_t counted_call_ps;
    uint64_t samples;    // how many were taken
    uint64_t split_cost; // the part of the total that samples had to divide
    uint64_t signal;     // the one that ended the program, or 0
    // How the total was made to fit the CPU time. All 0 in files from before these fields.
    uint64_t stretched_ns; // how far each thread's ticks moved, up or down, to fit its CPU clock
    uint64_t padded_ns;    // explained by no thread's records, and added to `outside`
    uint64_t startup_ns;   // spent before the runtime started: in `outside`, not in `padded_ns`
    // Where this write stands in the process's life. All 0 in files from before these fields.
    uint64_t started_at_ns; // since the epoch
    uint64_t written_at_ns;
    uint64_t resets;           // so far: profiles that differ in this cannot be subtracted
    uint64_t checkpoints;      // so far
    uint64_t checkpoint_ns;    // their CPU time in all
    uint64_t longest_pause_ns; // the longest elapsed time for which one held up a thread
    uint64_t elapsed_ns;       // the time of this write, on the scale of a slow call's start_ns
    uint64_t rank;             // its MPI rank plus 1, or 0
    // Which run and process this is: see kin.h and presence.h. Each is 0 if it is not known.
    uint64_t ranks;  // how many its MPI job has
    uint64_t title;  // string: its command line, as it stood at this write
    uint64_t family; // the run
    uint64_t machine;
    uint64_t process;
    uint64_t ancestors[MCX_ANCESTORS]; // its parent first, as it started
};

// When a slow call with a start_ns of 0 began, since the epoch.
static inline uint64_t mcx_run_origin(const struct mcx_run *run)
{
    return run->written_at_ns > run->elapsed_ns ? run->written_at_ns - run->elapsed_ns : 0;
}

enum mcx_module_flags {
    MCX_MODULE_PROFILED = 1 << 0, // a hook was called from it
};

// Module 0 is the executable.
struct mcx_module_row {
    uint64_t file;     // string
    uint64_t build_id; // string: lower-case hex, empty if the file has none
    uint64_t flags;
};

enum mcx_function_flags {
    MCX_FUNCTION_SPLIT = 1 << 0,      // some of its time comes from dividing a measured time
    MCX_FUNCTION_COUNTED = 1 << 1,    // some calls were counted and not timed
    MCX_FUNCTION_UNTIMED = 1 << 2,    // excluded, or unsafe to redirect: its caller has its time
    MCX_FUNCTION_INSTRUMENT = 1 << 3, // hooked by -finstrument-functions, not by -pg
    // Its hook was replaced by a no-op, so its calls, and those of the arcs and paths that lead to
    // it, are lower bounds, and its time comes from samples.
    MCX_FUNCTION_PATCHED = 1 << 4,
    // These are made up: they have a name, and an address that only tells them apart.
    MCX_FUNCTION_WAITING = 1 << 5, // a thread spins or sleeps in the OpenMP runtime
    MCX_FUNCTION_IDLE = 1 << 6,    // with the last: between parallel regions
    MCX_FUNCTION_LIBRARY = 1 << 7, // its module's code, under no profiled function
    MCX_FUNCTION_MADE_UP = MCX_FUNCTION_WAITING | MCX_FUNCTION_LIBRARY,
    MCX_FUNCTION_PLAIN = 1 << 8, // it has no hooks, and was sampled under no profiled function
    MCX_FUNCTION_HOOKLESS = MCX_FUNCTION_MADE_UP | MCX_FUNCTION_PLAIN,
};

struct mcx_function_row {
    uint64_t module;
    uint64_t address; // link-time
    uint64_t name;    // string: the raw symbol, empty if the module is stripped
    uint64_t flags;
    uint64_t slowest_ns; // the elapsed time of the longest timed call
};

// Arcs hold the call counts, which are exact unless the callee is patched. One caller and callee
// may have several.
struct mcx_arc_row {
    uint64_t caller; // the nearest profiled one, or MCX_NONE
    uint64_t callee;
    uint64_t address; // link-time, inside the caller's call instruction; 0 if not known
    uint64_t calls;
};

enum mcx_thread_flags {
    MCX_THREAD_READY_KNOWN = 1 << 0,
};

// A thread, or several that ran one after another.
struct mcx_thread_row {
    uint64_t tid;
    uint64_t name;    // string
    uint64_t threads; // how many this row stands for
    uint64_t overhead;
    uint64_t outside;
    uint64_t outside_wait; // nanoseconds off the CPU under no profiled function
    uint64_t ready_ns;     // the part of all its waiting in which it was ready, but had no CPU
    uint64_t flags;
    // The wait that the thread was in as the profile was written, unless blocked_ns is 0.
    uint64_t blocked_path; // its index plus 1, or 0 under no profiled function
    uint64_t blocked_call; // string: empty if it is not known
    uint64_t blocked_ns;
};

enum mcx_path_flags {
    MCX_PATH_SPLIT = 1 << 0,     // self comes from dividing, and calls may be an estimate
    MCX_PATH_TRUNCATED = 1 << 1, // a root only because the path limit was reached
    // Its wait comes from dividing a timed caller's, or may belong to a counted function below it.
    MCX_PATH_WAIT_SPLIT = 1 << 2,
};

// A call path. A parent comes before its children. Recursion is folded, but a function may still
// occur more than once on a path, so that every function on the stack is on the path.
struct mcx_path_row {
    uint64_t parent; // or MCX_NONE
    uint64_t function;
    uint64_t thread;
    uint64_t flags;
    uint64_t calls;
    uint64_t self;
    uint64_t wait; // nanoseconds off the CPU, in the path itself
};

// Where a path was seen running. Weights are relative: they spread the path's self cost.
struct mcx_sample_row {
    uint64_t path;
    uint64_t module;       // the path's own, unless its function was inlined elsewhere
    uint64_t address;      // link-time; inside the call instruction if there is a leaf
    uint64_t leaf_module;  // the code without hooks that was running, or MCX_NONE
    uint64_t leaf_address; // link-time
    uint64_t entry_module; // the function without hooks that the path called, or MCX_NONE
    uint64_t entry_address;
    uint64_t weight;
};

// A named region, by thread and nesting. A parent comes before its children. Always in time.
struct mcx_region_row {
    uint64_t parent; // or MCX_NONE
    uint64_t thread;
    uint64_t name; // string
    uint64_t count;
    uint64_t total_ns;
    uint64_t min_ns;
    uint64_t max_ns;
    uint64_t unclosed; // times that it was begun and never ended
};

// The part of a path's wait whose blocking call is known.
struct mcx_wait_row {
    uint64_t path;
    uint64_t call; // string, such as "read"
    uint64_t count;
    uint64_t wait_ns;
};

// The first bucket also has all shorter calls.
enum { MCX_FIRST_BUCKET = 16, MCX_LAST_BUCKET = 255 };

// Timed calls, by elapsed time. Bucket b is from (4 + b % 4) << (b / 4 - 2) ticks of timer_hz up to
// where the next starts. One function and bucket may have several rows. A function with
// MCX_FUNCTION_COUNTED has only its first calls here.
struct mcx_spread_row {
    uint64_t function;
    uint64_t bucket;
    uint64_t count;
};

enum mcx_slow_flags {
    MCX_SLOW_OPEN = 1 << 0,      // it had not ended when the profile was written
    MCX_SLOW_ESTIMATED = 1 << 1, // its function was only counted, so its ends are estimates
    MCX_SLOW_CUT = 1 << 2,       // by a reset, pause or fork: this is its part within the profile
};

// One of a thread's longest calls. A thread's nest, except that estimated ones may stick out.
struct mcx_slow_call_row {
    uint64_t path;
    uint64_t start_ns; // since the process began, or was forked
    uint64_t duration_ns;
    uint64_t wait_ns; // callees included
    uint64_t flags;   // MCX_SLOW_*
    uint64_t call;    // string: the blocking call that it waited longest in, if that is known
};

// The same for a named region.
struct mcx_region_run_row {
    uint64_t region;
    uint64_t start_ns;
    uint64_t duration_ns;
    uint64_t wait_ns;
    uint64_t flags;
};

// A thread's part in the runs of an OpenMP parallel region that one path started. The three times
// are elapsed ones, and add up to the length of those runs.
struct mcx_parallel_row {
    uint64_t path; // the thread's copy of the one that started them, or MCX_NONE
    uint64_t thread;
    uint64_t module;
    uint64_t address;      // link-time, of the function that the compiler made of the region
    uint64_t call_address; // inside the call that starts it, if that is in the path's function
    uint64_t level;        // how many regions it is nested in
    uint64_t team;         // how many threads ran it
    uint64_t member;       // which of them this was: 0 started it
    uint64_t runs;
    uint64_t work_ns;
    uint64_t barrier_ns; // also for tasks to end, and for the team to start
    uint64_t lock_ns;
    uint64_t longest_ns; // in member 0: the time that each run's slowest member took, summed
};

enum mcx_loss_kind {
    MCX_LOSS_CALLS,        // calls not recorded at all, for want of memory
    MCX_LOSS_MEMORY,       // allocations that failed
    MCX_LOSS_STUBS,        // call sites left untimed because the return stubs ran out
    MCX_LOSS_REDIRECTION,  // call sites left untimed because their returns are guarded
    MCX_LOSS_PATHS,        // call paths cut short at the path limit
    MCX_LOSS_SAMPLER,      // threads that could not be sampled
    MCX_LOSS_REGION_ENDS,  // region ends that had no beginning
    MCX_LOSS_REGION_OPENS, // regions that were never ended
    MCX_LOSS_REGIONS,      // regions not recorded, at the limit on their number or depth
    MCX_LOSS_JUMPS,        // milliseconds that may be misplaced, after jumps that were not seen
    MCX_LOSS_SAMPLES,      // milliseconds unsampled, as the program blocked or took the signal
    MCX_LOSS_USER_SAMPLES, // threads sampled in user code only, because they use io_uring
    MCX_LOSS_PATCHING,     // hooks that light mode could not replace, so their calls were counted
    MCX_LOSS_PARALLEL,     // modules or threads whose OpenMP regions were not seen
    MCX_LOSS_MULTIPLEXED,  // threads whose events were scaled up from part of their time
    MCX_LOSS_SIGNAL_STACK, // threads that were not sampled, as their alternate stack is too small
    MCX_LOSS_OLD_KERNEL,   // threads sampled in user code only, because the kernel is old
    MCX_LOSS_EVENTS,       // milliseconds in threads that met no hook, and so counted no events
    MCX_LOSS_KINDS
};

struct mcx_loss {
    uint64_t kind;
    uint64_t amount;
};

// Completes "<amount> ...", as in "3 calls were not counted". NULL for a kind from a later release.
const char *mcx_loss_text(uint64_t kind);

// A field marked "string" is an offset into `strings`, which starts and ends with a NUL.
struct mcx_profile {
    struct mcx_run run;
    char *strings;
    struct mcx_module_row *modules;
    struct mcx_function_row *functions;
    struct mcx_arc_row *arcs;
    struct mcx_thread_row *threads;
    struct mcx_path_row *paths;
    struct mcx_sample_row *samples;
    struct mcx_region_row *regions;
    struct mcx_loss *losses;
    struct mcx_wait_row *waits;
    struct mcx_spread_row *spreads;
    struct mcx_slow_call_row *slow_calls;
    struct mcx_region_run_row *region_runs;
    struct mcx_parallel_row *parallels;
    size_t string_bytes, module_count, function_count, arc_count, thread_count, path_count,
        sample_count, region_count, loss_count, wait_count, spread_count, slow_call_count,
        region_run_count, parallel_count;
};

// The file is the magic, a u32 version and a zero u32, then sections, all little-endian. A section
// is a u32 tag, a u32 record size and a u64 record count, then the records. MCX_SECTION_END is
// last.
enum mcx_section {
    MCX_SECTION_END,
    MCX_SECTION_RUN,
    MCX_SECTION_STRINGS, // records of one byte
    MCX_SECTION_MODULES,
    MCX_SECTION_FUNCTIONS,
    MCX_SECTION_ARCS,
    MCX_SECTION_THREADS,
    MCX_SECTION_PATHS,
    MCX_SECTION_SAMPLES,
    MCX_SECTION_REGIONS,
    MCX_SECTION_LOSSES,
    MCX_SECTION_WAITS,
    MCX_SECTION_SPREADS,
    MCX_SECTION_SLOW_CALLS,
    MCX_SECTION_REGION_RUNS,
    MCX_SECTION_PARALLELS,
    MCX_SECTIONS
};

// gmon.out's 12 spare header bytes: this mark, then the run's id, little-endian.
#define MCX_GMON_MARK "mcx1"

#endif
