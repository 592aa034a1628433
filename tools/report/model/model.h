// The model: any number of profiles merged into one, with inlined and library functions put in.
// It holds everything that was measured; sum/ narrows it down and adds it up.
//
// Costs are in the metric's unit. No sum of costs, or of calls, overflows: loading checks that.
#ifndef MCX_REPORT_MODEL_H
#define MCX_REPORT_MODEL_H

#include <stdbool.h>

#include "gmon/profile.h"
#include "tools/report/model/parallel.h"

enum function_kind {
    FUNCTION_PROFILED,   // has hooks
    FUNCTION_INLINED,    // known from samples and debug information
    FUNCTION_UNPROFILED, // known from samples: in a library, or built without hooks
    FUNCTION_RUNTIME,    // stands for no code of the program's
};

struct function {
    enum function_kind kind;
    const char *module; // its file
    const char *symbol;
    const char *full_name;
    const char *name; // as shown
    const char *stem; // the name alone: no template arguments, parameters or clone suffix
    const char *file; // or NULL
    uint64_t line;    // or 0
    uint64_t flags;   // MCX_FUNCTION_*
    uint64_t slowest_ns;
    const char *unit;     // the source file that a local symbol was compiled from, or NULL
    const char *aliases;  // the other symbols at its address, one a line, or NULL
    bool wait_split;      // some of its waiting is an estimate
    const char *instance; // its own full name, even if it stands for others too
    size_t shown_as;      // the function that it was added to for having the same name, else itself
};

// A place in a function's source. An inlined function's frame lies within its caller's.
struct frame {
    size_t outer; // or NO_ROW
    size_t depth;
    size_t function;
    const char *file; // or NULL
    uint64_t line;
};

// The count of calls from one function to another: exact, unless the callee is patched.
struct arc {
    size_t frame; // the innermost that all the calls were made from; NO_ROW if from outside
    size_t callee;
    uint64_t calls;
};

// One of the profiles. Its figures are as recorded, whatever is selected within it.
struct process {
    uint64_t pid;
    const char *title;
    uint64_t rank;     // plus 1, or 0
    size_t run;        // the number of the run that it is part of, from 0
    uint64_t epoch_ns; // the time of day at which that run's clock starts, or 0 if it is not known
    uint64_t start_ns; // on that clock
    uint64_t cpu_ns;
    uint64_t wall_ns;
    uint64_t total; // without the overhead
    uint64_t wait;
    uint64_t sample_cost; // what one sample stands for; 0 if there were none
    size_t hottest;       // the function with most self cost, or NO_ROW
    bool helper;          // it was nearly idle while others worked
    bool shares_threads;  // with other processes: see load/import.c
};

struct thread {
    uint64_t tid;
    const char *name;
    uint64_t threads;  // how many it stands for
    size_t process;    // the first that it stands for a thread of
    uint64_t cost;     // as recorded, with the overhead
    uint64_t wait;     // nanoseconds off the CPU; the next two are parts of it
    uint64_t ready_ns; // ready to run, but with no CPU
    uint64_t idle;
    bool ready_known;
    // The wait that it was in as a process that had not ended by itself wrote its profile.
    uint64_t stuck_ns;      // or 0 if there was none
    size_t stuck_path;      // or NO_ROW
    const char *stuck_call; // or NULL
};

// A call path in a thread. A parent comes before its children.
struct path {
    size_t parent; // or NO_ROW
    size_t function;
    size_t thread;
    uint64_t calls;
    uint64_t self;
    uint64_t split;   // the part of self that is an estimate from samples
    uint64_t sampled; // the weight of its samples
    uint64_t wait;    // nanoseconds off the CPU
    uint64_t idle;    // the part of that, or of wall time, in which a pool waited for work
    bool divided;     // it had MCX_PATH_SPLIT
};

// The part of a path's wait whose blocking call is known.
struct path_wait {
    size_t path;
    const char *call;
    uint64_t count;
    uint64_t ns;
    bool idle;
};

// A function's timed calls that took so long. Those from different timers overlap.
struct bucket {
    size_t function;
    double low_ns;
    double high_ns;
    uint64_t count;
};

// One slow call, or one run of a region.
struct episode {
    size_t subject; // its path, or its region
    size_t process;
    size_t thread;
    uint64_t start_ns; // on its run's clock
    uint64_t duration_ns;
    uint64_t wait_ns;
    uint64_t flags;   // MCX_SLOW_*
    const char *call; // that it waited longest in, or NULL if that was not recorded
};

typedef TABLE(struct episode) episode_table;

// The part of a path's self cost that samples put at one instruction.
struct spot {
    size_t path;
    size_t frame;
    const char *module;
    uint64_t address;
    size_t callee; // the unprofiled function that the instruction called, or NO_ROW
    uint64_t cost;
};

struct region_times {
    uint64_t count;
    uint64_t total_ns;
    uint64_t min_ns;
    uint64_t max_ns;
    uint64_t unclosed;
};

// A parent comes before its children.
struct region {
    size_t parent; // or NO_ROW
    size_t thread;
    const char *name;
    struct region_times times;
};

// How the runs' totals were fitted to their CPU times. See struct mcx_run.
struct corrections {
    size_t profiles; // how many recorded them
    uint64_t stretched_ns;
    uint64_t padded_ns;
    uint64_t startup_ns;
};

// Where the profiles stand in their processes' lives. Each flag says that some profile is so.
struct life_sums {
    bool cut_short;
    bool running;
    bool window;            // so no slowest call is known, and no region's minimum or maximum
    bool recovered;         // its gmon.out did not match its companion
    uint64_t started_at_ns; // the first; these two are 0 if not known
    uint64_t written_at_ns; // the last
    uint64_t checkpoints;
    uint64_t checkpoint_ns;
    uint64_t longest_pause_ns;    // 0 if not known
    const char *newer_checkpoint; // or NULL
};

enum shown_metric { SHOW_CPU, SHOW_WAIT, SHOW_WALL, SHOW_RECORDED };

struct model {
    const char *program;
    enum mcx_metric metric;  // as recorded
    enum shown_metric shown; // what the costs are now: see metric.h
    size_t runs;
    bool estimated;      // some call paths were guessed from call counts
    bool sampled;        // some runs were sampled throughout
    bool unredirected;   // some -pg functions' times come from samples alone
    bool light;          // some runs were in light mode
    bool has_waits;      // every profile records waiting
    bool has_slow_calls; // and latency histograms
    uint64_t overhead;
    uint64_t cpu_ns;  // these two are 0 if not known
    uint64_t wall_ns; // from each run's first start to its last end
    uint64_t samples;
    struct corrections corrections;
    struct life_sums life;
    size_t overhead_function;
    size_t outside_function;
    size_t hidden_function; // takes the cost of hidden functions that have no caller to take it
    struct job job;
    // model_free takes all the rest for tables.
    TABLE(struct function) functions;
    TABLE(struct frame) frames;
    TABLE(struct arc) arcs;
    TABLE(struct process) processes;
    TABLE(struct thread) threads;
    TABLE(struct path) paths;
    TABLE(struct spot) spots;
    TABLE(struct region) regions;
    TABLE(struct path_wait) waits;
    TABLE(struct bucket) buckets;
    episode_table slow_calls;
    episode_table region_runs;
    TABLE(struct parallel_region) parallel_regions;
    TABLE(struct seat) seats;
    TABLE(const char *) notes; // what a reader must know to trust the figures
};

// A model begins as all zeros. It can take notes at once, and everything else after this.
void model_start(struct model *model, const char *program);
void model_free(struct model *model);

// Each returns the index of the row, which it adds if need be.
// `identity` tells apart functions that share a symbol: an address, or an interned file name.
size_t model_function(struct model *model, enum function_kind kind, const char *module,
                      const char *symbol, uint64_t identity);
size_t model_frame(struct model *model, size_t outer, size_t function, const char *file,
                   uint64_t line);
size_t model_path(struct model *model, size_t thread, size_t parent, size_t function);

void add_region_times(struct region_times *sum, const struct region_times *times);

// A note that the model already has is not added again. `note` must be interned.
void model_add_note(struct model *model, const char *note);
#define model_note(model, ...) model_add_note(model, internf(__VA_ARGS__))

static inline const struct process *process_of(const struct model *model, size_t thread)
{
    return &model->processes.rows[model->threads.rows[thread].process];
}

bool model_counts_time(const struct model *model);

// "nanoseconds" or "events".
const char *model_unit(const struct model *model);

// Light mode removed its hook, so every count of calls to it is a lower bound, even UNCOUNTED.
static inline bool is_patched(const struct function *function)
{
    return function->flags & MCX_FUNCTION_PATCHED;
}

// Whether some of its self cost under that metric comes from dividing a measured time.
static inline bool is_split(const struct function *function, enum shown_metric shown)
{
    return (shown != SHOW_WAIT && function->flags & MCX_FUNCTION_SPLIT) ||
           ((shown == SHOW_WAIT || shown == SHOW_WALL) && function->wait_split);
}

// Whether it is known only from samples.
static inline bool is_sampled(const struct function *function)
{
    return function->kind == FUNCTION_INLINED || function->kind == FUNCTION_UNPROFILED;
}

// 0 if not known. Once a function is only counted, a slower call would go unseen.
static inline uint64_t slowest_call(const struct function *function)
{
    return function->flags & MCX_FUNCTION_COUNTED ? 0 : function->slowest_ns;
}

#endif
