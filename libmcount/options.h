// The settings from the environment. Read once at start-up, and constant afterwards.
#ifndef MCX_OPTIONS_H
#define MCX_OPTIONS_H

#include <stdbool.h>

#include "gmon/profile.h"

enum mcx_timer_choice { MCX_TIMER_AUTO, MCX_TIMER_COUNTER, MCX_TIMER_SYSTEM };

// Strings are NULL when not set.
struct mcx_options {
    const char *output;
    const char *output_prefix;
    const char *rank;
    const char *exclude;
    enum mcx_metric metric;
    enum mcx_timer_choice timer;
    int dump_signal;
    bool wall;
    bool exact;
    bool lines;
    bool paused;
    bool catch_signals;
};

extern struct mcx_options mcx_options;

// Says what is wrong with each bad value, and uses the default for it.
void mcx_options_read(void);

static inline bool mcx_counting_events(void)
{
    return mcx_options.metric > MCX_METRIC_WALL;
}

// For when the machine has no counter for the event.
void mcx_options_drop_event(void);

#endif
