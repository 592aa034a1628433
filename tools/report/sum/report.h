// The report: a model narrowed down by a filter, and added up every way that a view or an export
// needs. Every table is in the order in which it is shown, costliest first.
#ifndef MCX_REPORT_REPORT_H
#define MCX_REPORT_REPORT_H

#include "tools/report/sum/filter.h"
#include "tools/report/sum/parallel.h"

// A number of calls that nothing counted.
#define UNCOUNTED UINT64_MAX

// With the threads merged, in depth-first order.
struct path_sum {
    size_t parent; // or NO_ROW
    size_t depth;
    size_t function;
    uint64_t calls;
    uint64_t self;
    uint64_t total;
    uint64_t wait_self; // these two include idle time
    uint64_t wait_total;
    bool covered;   // it is what a focus asked for or below that, and not just on the way there
    bool split;     // its self cost is an estimate
    bool estimated; // so are its total and its calls, and it may not have been taken at all
};

// A total counts no cost twice, however often the function or the call is on the path.
struct function_sum {
    size_t function;
    uint64_t calls;
    uint64_t self;
    uint64_t total;
    uint64_t wait_self;
    uint64_t wait_total;
    double self_variance; // from sampling
    bool on_estimated_path;
    uint64_t slowest_ns; // or 0 if the function is only partly selected
    const char *file;    // where to look for its cost: see sum/lines.c. NULL if there is nowhere
    uint64_t line;
};

// Which of a row's figures are estimates, unless they are 0.
struct marks {
    bool self;
    bool total;
    bool calls;
};

struct call_sum {
    size_t caller;
    size_t callee;
    uint64_t calls;
    uint64_t total;
    uint64_t entering; // the part of the total in which the callee was not already running
    bool estimated;    // the total is, on some path
};

// Self includes the unprofiled functions that the line calls.
struct line_sum {
    const char *file;
    uint64_t line;
    size_t function;
    uint64_t self;
    uint64_t own; // without them
};

// The same for all the functions on a line. The total adds the code that is inlined there.
struct source_sum {
    const char *file;
    uint64_t line;
    uint64_t self;
    uint64_t total;
    uint64_t file_peak; // the highest total in the file
};

struct address_sum {
    const char *module;
    uint64_t address;
    size_t frame;
    size_t callee; // or NO_ROW
    uint64_t self;
};

enum { THREAD_FUNCTIONS = 5 };

struct thread_sum {
    size_t thread;
    uint64_t total;
    size_t hottest_count;
    struct {
        size_t function;
        uint64_t self;
    } hottest[THREAD_FUNCTIONS];
};

// With the threads merged, in depth-first order.
struct region_sum {
    size_t parent; // or NO_ROW
    size_t depth;
    const char *name;
    struct region_times times;
};

// Idle ones come last.
struct wait_sum {
    size_t function;
    const char *call; // or NULL
    size_t path;      // the one that has most of it, or NO_ROW
    uint64_t path_ns;
    uint64_t count;
    uint64_t ns;
    bool idle;
};

struct bar {
    uint64_t low_ns;
    uint64_t high_ns;
    uint64_t count;
};

// The elapsed times of all a function's calls. Each is 0 if not known. They are not kept by thread
// or by path, so a function that is only partly selected has just its usual time.
struct spread {
    uint64_t p50_ns;
    uint64_t p99_ns;
    uint64_t usual_ns; // the median, if there were several calls; of a counted function, its first
    size_t first_bar;
    size_t bar_count;
};

// A field called function, caller or callee is an index into the model's functions.
struct report {
    const struct model *model;
    const struct selection *selection;
    uint64_t total;
    uint64_t unfiltered_total; // without the overhead
    uint64_t wait;             // without the idle time
    uint64_t idle;
    struct spread *spreads; // for each of the model's functions
    size_t *sum_of;         // for each of the model's paths, the nearest of `paths`, or NO_ROW
    size_t *rank; // for each of the model's functions, its index in `functions`, or NO_ROW
    // report_free takes all from here to `bars` for tables.
    TABLE(struct path_sum) paths;
    TABLE(struct function_sum) functions;
    TABLE(struct call_sum) calls;
    TABLE(struct line_sum) lines;
    TABLE(struct source_sum) source_lines; // by the file's peak, and then by line
    TABLE(struct address_sum) addresses;
    TABLE(size_t) processes; // the model's, with the helpers last
    TABLE(struct thread_sum) threads;
    TABLE(size_t) stuck; // the threads that were in a wait as they were last seen, longest first
    TABLE(struct region_sum) regions;
    TABLE(struct wait_sum) waits;
    TABLE(struct path_wait) path_waits; // what `waits` adds up
    TABLE(struct bar) bars;             // each function's in order, and apart
    struct parallel_sums parallel;
    struct rank_sums ranks;
};

void report_build(struct report *report, const struct model *model,
                  const struct selection *selection);
void report_free(struct report *report);

static inline const struct function *report_function(const struct report *report, size_t function)
{
    return &report->model->functions.rows[function];
}

// The marks depend on the metric, which is a parameter because the page can show each one.
struct marks function_marks(const struct report *report, const struct function_sum *sum,
                            enum shown_metric shown);
struct marks path_marks(const struct report *report, const struct path_sum *path);

// Samples fall at random, so the variance of their number is that number.
static inline double sampling_variance(const struct model *model, const struct path *path)
{
    return (double)path->split * (double)process_of(model, path->thread)->sample_cost;
}

void sort_source_lines(struct report *report);

// The steps of report_build, in order. Each has a file of its own.
void sum_tree(struct report *report);
void sum_functions(struct report *report);
void sum_calls(struct report *report);
void sum_lines(struct report *report);
void sum_threads(struct report *report);
void sum_regions(struct report *report);
void sum_waits(struct report *report);
void sum_spreads(struct report *report);
void sum_parallel(struct report *report);
void sum_ranks(struct report *report);

#endif
