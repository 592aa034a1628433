// The settings from the environment. Read once at start-up, and constant afterwards.
#ifndef MCX_OPTIONS_H
#define MCX_OPTIONS_H

#include "gmon/profile.h"
#include "libmcount/base/common.h"

enum mcx_timer_choice { MCX_TIMER_AUTO, MCX_TIMER_COUNTER, MCX_TIMER_SYSTEM };

enum mcx_switch { MCX_UNSET = -1, MCX_OFF, MCX_ON };

// Strings are NULL when not set.
struct mcx_options {
    const char *output;
    const char *output_prefix;
    const char *exclude;
    enum mcx_metric metric;
    enum mcx_timer_choice timer;
    enum mcx_switch redirect;
    enum mcx_switch checkpoints;
    uint64_t interval_ns; // between checkpoints, if they were switched on
    uint64_t job;         // a hash of the MPI job's name, or 0
    unsigned rank_plus_one;
    unsigned ranks; // or 0
    int dump_signal;
    bool wall;
    bool exact;
    bool light;
    bool lines;
    bool lines_asked; // by the user, and not by default
    bool paused;
    bool catch_signals;
};

extern const struct mcx_options *const mcx_options MCX_HIDDEN;

// An environment variable, or NULL if it is unset or empty. A program may replace getenv.
const char *mcx_variable(const char *name);

// Says what is wrong with each bad value, and uses the default for it.
void mcx_options_read(void);

// A program may set GMON_OUT_PREFIX itself, since glibc reads it only as it writes.
void mcx_options_read_prefix(void);

static inline bool mcx_counting_events(void)
{
    return mcx_options->metric > MCX_METRIC_WALL;
}

// At start-up, for what this machine cannot do.
void mcx_options_drop_event(void);
void mcx_options_drop_lines(void);

#endif
