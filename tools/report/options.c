#include "tools/report/options.h"

#include <elf.h>
#include <fnmatch.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/arguments.h"
#include "tools/common/terminal.h"
#include "tools/report/model/metric.h"
#include "tools/report/output.h"
#include "tools/report/sum/document.h"

enum { OVERVIEW_LIMIT = 20, VIEW_LIMIT = 50, DEFAULT_TIME_LIMIT = 60 };

static struct options given = {.input.lookup.debug_directory = DEFAULT_DEBUG_DIRECTORY,
                               .threshold = -1,
                               .time_limit = DEFAULT_TIME_LIMIT,
                               .format = FORMATS,
                               .metric = SHOW_RECORDED};

static const char *const format_names[] = {"text",  "json", "folded", "callgrind",
                                           "pprof", "html", "chrome", NULL};
static const char *const style_names[] = {"short", "full", "raw", NULL};

static void take_view(const struct option_row *option, const char *value)
{
    (void)value;
    given.views |= 1U << option->bit;
}

static void take_pattern(const struct option_row *option, const char *value)
{
    table_append(option->target, &value, sizeof value);
}

static void take_limit(const struct option_row *option, const char *value)
{
    char *end;
    unsigned long limit = strtoul(value, &end, 10);
    if (*value < '0' || *value > '9' || *end)
        die("--limit is '%s', but must be a number of rows, or 0 for all", value);
    *(size_t *)option->target = limit ? limit : SIZE_MAX;
}

static void take_threshold(const struct option_row *option, const char *value)
{
    char *end;
    double percent = *(double *)option->target = strtod(value, &end);
    if (end == value || (*end && strcmp(end, "%") != 0) || !isfinite(percent) || percent < 0)
        die("--threshold is '%s', but must be a percentage such as 5", value);
}

static void take_pid(const struct option_row *option, const char *value)
{
    char *end;
    long pid = strtol(value, &end, 10);
    if (*end || pid <= 0 || pid >= INT32_MAX)
        die("--pid is '%s', but must be one process id", value);
    *(uint64_t *)option->target = (uint64_t)pid;
}

static bool is_profile(const char *path)
{
    return file_starts_with(path, "gmon") || file_starts_with(path, MCX_COMPANION_MAGIC);
}

// A kill may have left a profile with only its companion.
static bool names_companion(const char *path)
{
    return access(path, F_OK) != 0 && is_profile(internf("%s" MCX_COMPANION_SUFFIX, path));
}

// The program may be left out, as our profiles name it.
static void take_operand(const char *operand)
{
    struct load_request *input = &given.input;
    if (!input->program && input->gmons.count == 0 && !is_profile(operand) &&
        !names_companion(operand))
        input->program = operand;
    else
        TABLE_APPEND(input->gmons, operand);
}

// The tool expands the glob itself, since the shell would give all but its first file to the later
// side.
static void take_baselines(const struct option_row *option, const char *pattern)
{
    struct load_request *baseline = option->target;
    glob_t found;
    if (access(pattern, F_OK) == 0 || glob(pattern, 0, NULL, &found) != 0) {
        TABLE_APPEND(baseline->gmons, pattern);
        return;
    }
    for (size_t i = 0; i < found.gl_pathc; i++)
        TABLE_APPEND(baseline->gmons, intern(found.gl_pathv[i]));
    globfree(&found);
}

#define VIEW(name, view, help)                                                                     \
    {                                                                                              \
        name, NULL, help, take_view, .bit = (view)                                                 \
    }

static const struct option_row rows[] = {
    {.help = "Views (without any, an overview)"},
    VIEW("flat", VIEW_FLAT, "functions, by their own time"),
    VIEW("tree", VIEW_TREE, "call paths, with measured totals"),
    VIEW("callers", VIEW_CALLERS, "each function's callers and callees"),
    VIEW("processes", VIEW_PROCESSES, "the run's processes, under their titles"),
    VIEW("threads", VIEW_THREADS, "threads, and their hottest functions"),
    VIEW("waits", VIEW_WAITS, "where threads block, and in which call"),
    VIEW("slow", VIEW_SLOW, "calls that took far longer than usual"),
    VIEW("regions", VIEW_REGIONS, "regions marked with MCOUNTX_REGION"),
    VIEW("parallel", VIEW_PARALLEL, "OpenMP regions: work, waiting and imbalance"),
    VIEW("ranks", VIEW_RANKS, "an MPI job's ranks, compared, and its MPI calls"),
    VIEW("lines", VIEW_LINES, "hottest lines (these three need MCOUNTX_LINES=1)"),
    VIEW("source", VIEW_SOURCE, "annotated source"),
    VIEW("addresses", VIEW_ADDRESSES, "hottest instructions"),
    VIEW("advice", VIEW_ADVICE, "what to exclude from -finstrument-functions"),
    {"limit", "ROWS", "rows in each view; 0 for all", take_limit, &given.limit, .letter = 'n'},
    {.help = "Selecting (patterns are globs, and each option may be repeated)"},
    {"focus", "PATTERN", "only the call paths through these functions", take_pattern,
     .target = &given.filter.focus},
    {"hide", "PATTERN", "give these functions' time to their callers", take_pattern,
     .target = &given.filter.hide},
    {"process", "PATTERN", "only these processes, by id, title, program or 'rank N'", take_pattern,
     .target = &given.input.processes},
    {"thread", "PATTERN", "only these threads, by name or number", take_pattern,
     .target = &given.filter.threads},
    {"no-inlined", NULL, "hide inlined functions", take_flag, .target = &given.filter.hide_inlined},
    {"no-libraries", NULL, "hide functions that have no hooks", take_flag,
     .target = &given.filter.hide_unprofiled},
    {"overhead", NULL, "show the profiler's own time as a function", take_flag,
     .target = &given.filter.show_overhead},
    {"metric", "METRIC", "cpu, wait (time off the CPU) or wall (both)", take_choice, &given.metric,
     .choices = shown_metric_names},
    {"idle", NULL, "count the time that pool threads waited for work", take_flag,
     .target = &given.keep_idle},
    {.help = "Output"},
    {"format", "FORMAT", "text, json, folded, callgrind, pprof, html or chrome", take_choice,
     &given.format, format_names, .letter = 'f'},
    {"output", "FILE", "write to FILE, whose name may imply the format", take_text, &given.output,
     .letter = 'o'},
    {"names", "STYLE", "short, full or raw", take_choice, &given.names, .choices = style_names},
    {"mark-estimates", NULL, "in folded stacks, put ~ before each estimated call", take_flag,
     .target = &given.mark_estimates},
    {.help = "Running and comparing"},
    {"run", NULL, "run PROGRAM first, with MCOUNTX_LINES=1", .take = NULL},
    {"diff", "GMON", "compare with earlier profiles: repeat it, or quote a glob", take_baselines,
     .target = &given.baseline},
    {"diff-program", "FILE", "the earlier program, needed only for glibc's profiles", take_text,
     .target = &given.baseline.program},
    {"threshold", "PERCENT", "exit with 1 if the total grew by more than this", take_threshold,
     .target = &given.threshold},
    {"against", "PROGRAM", "with --run: exit with 1 if slower than this earlier build", take_text,
     .target = &given.against},
    {"time-limit", "SECONDS", "for --against; 60 by default", take_seconds,
     .target = &given.time_limit},
    {.help = "A running program"},
    {"watch", NULL, "show each second's hottest functions, until it ends", take_flag,
     .target = &given.watch},
    {"window", "SECONDS", "report on the next SECONDS of its life", take_seconds,
     .target = &given.window},
    {"since", "GMON", "report on what it did after this earlier profile", take_text,
     .target = &given.since},
    {"save", "NAME", "write the profile or window as NAME, NAME.mcx and so on", take_text,
     .target = &given.save},
    {"pid", "PID", "which process, if there are several", take_pid, .target = &given.pid},
    {.help = "Finding files"},
    {"source-dir", "DIR", "look here first for source files", take_text,
     .target = &given.source_directory},
    {"debug-dir", "DIR", "separate debug files, besides /usr/lib/debug", take_text,
     .target = &given.input.lookup.debug_directory},
    {"addr2line", "PROGRAM", "in place of llvm-addr2line or addr2line", take_text,
     .target = &given.input.lookup.addr2line},
};

static const struct syntax syntax = {
    "Usage: mcountx-report [OPTION...] [PROGRAM [GMON...]]\n"
    "       mcountx-report [OPTION...] --run PROGRAM [ARGUMENT...]\n"
    "       mcountx-report [OPTION...] --watch [PROGRAM [GMON]]\n"
    "Shows where a program's time went. GMONs are merged; the default is the latest run's.\n",
    "Exit status: 0 success; 1 slower, or PROGRAM failed; 2 bad usage or input.",
    "mcountx-report " PACKAGE_VERSION,
    rows,
    sizeof rows / sizeof *rows,
    take_operand};

static enum format format_for(const char *path)
{
    static const char *const patterns[FORMATS] = {
        [FORMAT_JSON] = "*.json",
        [FORMAT_FOLDED] = "*.folded",
        [FORMAT_CALLGRIND] = "@(callgrind.out*|*.callgrind)",
        [FORMAT_PPROF] = "*.@(pb|pprof)",
        [FORMAT_HTML] = "*.@(htm|html)",
        [FORMAT_CHROME] = "*.trace",
    };
    for (enum format format = FORMAT_JSON; path && format < FORMATS; format++)
        if (fnmatch(patterns[format], file_base_name(path), FNM_EXTMATCH) == 0)
            return format;
    return FORMAT_TEXT;
}

static void refuse_live_conflicts(const struct options *options)
{
    bool follows = options->watch || options->window > 0 || options->pid;
    if (options->watch && (options->views || options->output || options->format != FORMAT_TEXT ||
                           options->baseline.gmons.count > 0 || options->save))
        die("--watch has one view, which is text: --window takes the other options");
    if (options->watch + (options->window > 0) + (options->since != NULL) > 1)
        die("give only one of --watch, --window and --since");
    if (options->command && (follows || options->since))
        die("--run waits for the program's end: start the program yourself to see it live");
    if ((follows || options->since || options->save) && options->input.gmons.count > 1)
        die("--watch, --window, --since, --save and --pid take one profile, not %zu",
            options->input.gmons.count);
}

// These are checked before the program is run, or anything is read.
static void refuse_conflicts(const struct options *options)
{
    bool comparing = options->baseline.gmons.count > 0;
    if (options->command &&
        (!*options->command || options->input.program || options->input.gmons.count > 0))
        die("--run must come just before the program and its arguments");
    if (!comparing && (options->threshold >= 0 || options->baseline.program))
        die("--threshold and --diff-program need --diff");
    if (comparing && (options->views & ~(1U << VIEW_FLAT | 1U << VIEW_TREE | 1U << VIEW_LINES) ||
                      options->format == FORMAT_CALLGRIND || options->format == FORMAT_CHROME))
        die("--diff has only the views --flat, --tree and --lines, and no callgrind or chrome "
            "format");
    if (options->against && (!options->command || comparing || options->views || options->save ||
                             options->output || options->format != FORMAT_TEXT))
        die("--against needs --run, and has one view, which is text");
    if (options->format == FORMAT_PPROF && !options->output && isatty(STDOUT_FILENO))
        die("the pprof format is binary: give -o FILE");
    if (options->output &&
        (is_profile(options->output) || file_starts_with(options->output, ELFMAG)))
        die("will not replace %s with a report: it is a profile or a program", options->output);
}

static void fill_in_defaults(struct options *options)
{
    if (options->limit == 0 && !options->watch)
        options->limit = options->views ? VIEW_LIMIT : OVERVIEW_LIMIT;
    // The earlier build is usually gone, and with it its inlined functions.
    const bool comparing = options->baseline.gmons.count > 0 || options->against;
    const bool compares_lines = comparing && options->views & 1U << VIEW_LINES;
    options->input.use_samples =
        (!comparing || compares_lines) && !options->watch && options->metric != SHOW_WAIT;
    if (options->input.use_samples && options->format != FORMAT_FOLDED)
        options->input.definitions =
            options->format == FORMAT_TEXT ? DEFINE_INSTRUMENTED : DEFINE_ALL;
    if (options->format == FORMAT_HTML || compares_lines)
        options->input.definitions = DEFINE_ALL;
    options->baseline.lookup = options->input.lookup;
    options->baseline.processes = options->input.processes;
    options->baseline.runs_apart = options->input.runs_apart = comparing;
    options->baseline.use_samples = compares_lines;
    options->baseline.definitions = compares_lines ? DEFINE_ALL : DEFINE_NONE;
}

void options_parse(struct options *options, int argc, char *argv[])
{
    given.command = parse_arguments(&syntax, argc, argv);
    *options = given;
    if (options->output && strcmp(options->output, "-") == 0)
        options->output = NULL;
    options->only_saving = options->save && !options->views && !options->output &&
                           options->format == FORMATS && options->baseline.gmons.count == 0;
    if (options->format == FORMATS)
        options->format = format_for(options->output);
    refuse_conflicts(options);
    refuse_live_conflicts(options);
    fill_in_defaults(options);
}
