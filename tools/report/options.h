// The command line.
#ifndef MCX_REPORT_OPTIONS_H
#define MCX_REPORT_OPTIONS_H

#include "tools/report/load/load.h"
#include "tools/report/model/names.h"
#include "tools/report/sum/filter.h"

enum format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_FOLDED,
    FORMAT_CALLGRIND,
    FORMAT_PPROF,
    FORMAT_HTML,
    FORMAT_CHROME,
    FORMATS
};

struct options {
    struct load_request input;
    struct load_request baseline; // for --diff; has no gmons without it
    double threshold;             // negative if not given
    const char *against;          // the earlier program, or NULL
    double time_limit;            // for that, in seconds
    char **command;               // for --run, or NULL
    bool watch;
    double window;     // seconds, or 0
    const char *since; // or NULL, as is the next
    const char *save;
    bool only_saving; // no report was asked for as well
    uint64_t pid;     // or 0
    struct filter filter;
    enum shown_metric metric;
    bool keep_idle;
    enum name_style names;
    bool mark_estimates;
    enum format format;
    unsigned views;
    size_t limit; // 0 only for --watch, which then chooses
    const char *output;
    const char *source_directory;
};

// Exits after --help, --version or a mistake.
void options_parse(struct options *options, int argc, char *argv[]);

#endif
