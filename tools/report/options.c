#include "tools/report/options.h"

#include <elf.h>
#include <errno.h>
#include <fnmatch.h>
#include <getopt.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/alloc.h"
#include "tools/common/terminal.h"
#include "tools/report/model/metric.h"
#include "tools/report/output.h"
#include "tools/report/sum/document.h"

enum { OVERVIEW_LIMIT = 20, VIEW_LIMIT = 50, DEFAULT_TIME_LIMIT = 60 };

static const char usage[] =
    "Usage: mcountx-report [OPTION...] [PROGRAM [GMON...]]\n"
    "       mcountx-report [OPTION...] --run PROGRAM [ARGUMENT...]\n"
    "       mcountx-report [OPTION...] --watch [PROGRAM [GMON]]\n"
    "Shows where a program's time went. Several GMONs are merged; the default is the latest "
    "run's.\n"
    "\n"
    "Views (without any, an overview):\n"
    "      --flat              functions, by their own time\n"
    "      --tree              call paths, with measured totals\n"
    "      --callers           each function's callers and callees\n"
    "      --processes         the run's processes, under their titles\n"
    "      --threads           threads, and their hottest functions\n"
    "      --waits             where threads block, and in which call\n"
    "      --slow              calls that took far longer than usual, and why\n"
    "      --regions           regions marked with MCOUNTX_REGION\n"
    "      --parallel          OpenMP regions: work, waiting and imbalance\n"
    "      --ranks             an MPI job's ranks, compared, and its MPI calls\n"
    "      --lines             hottest source lines  (these three need MCOUNTX_LINES=1)\n"
    "      --source            annotated source\n"
    "      --addresses         hottest instructions\n"
    "      --advice            what to exclude from -finstrument-functions\n"
    "  -n, --limit=ROWS        rows in each view; 0 for all\n"
    "\n"
    "Selecting (patterns are globs, and each option may be repeated):\n"
    "      --focus=PATTERN     only the call paths through these functions\n"
    "      --hide=PATTERN      give these functions' time to their callers\n"
    "      --process=PATTERN   only these processes, by id, title, program or 'rank N'\n"
    "      --thread=PATTERN    only these threads, by name or number\n"
    "      --no-inlined        hide inlined functions\n"
    "      --no-libraries      hide functions that have no hooks\n"
    "      --overhead          show the profiler's own time as a function\n"
    "      --metric=METRIC     cpu, wait (time off the CPU) or wall (both)\n"
    "      --idle              count the time that pool threads waited for work\n"
    "\n"
    "Output:\n"
    "  -f, --format=FORMAT     text, json, folded, callgrind, pprof, html or chrome\n"
    "  -o, --output=FILE       write to FILE, whose name may imply the format\n"
    "      --names=STYLE       short, full or raw\n"
    "      --mark-estimates    in folded stacks, put ~ before each estimated call\n"
    "\n"
    "Running and comparing:\n"
    "      --run               run PROGRAM first, with MCOUNTX_LINES=1\n"
    "      --diff=GMON         compare with earlier profiles: repeat it, or quote a glob\n"
    "      --diff-program=FILE the earlier program, needed only for glibc's profiles\n"
    "      --threshold=PERCENT exit with 1 if the total grew by more than this\n"
    "      --against=PROGRAM   with --run: run this earlier build in turns with it, and\n"
    "                          exit with 1 if a function has become slower\n"
    "      --time-limit=SECONDS  for --against; 60 by default\n"
    "\n"
    "A running program:\n"
    "      --watch             show each second's hottest functions, until it ends\n"
    "      --window=SECONDS    report on the next SECONDS of its life\n"
    "      --since=GMON        report on what it did after this earlier profile\n"
    "      --save=NAME         write the profile or window as NAME, NAME.mcx and so on\n"
    "      --pid=PID           which process, if there are several\n"
    "\n"
    "Finding files:\n"
    "      --source-dir=DIR    look here first for source files\n"
    "      --debug-dir=DIR     separate debug files, besides /usr/lib/debug\n"
    "      --addr2line=PROGRAM in place of llvm-addr2line or addr2line\n"
    "\n"
    "  -h, --help              show this text\n"
    "  -v, --version           show the version\n"
    "\n"
    "Exit status: 0 success; 1 slower, or PROGRAM failed; 2 bad usage or input.\n";

enum code {
    OPERAND = 1,
    FIRST_VIEW = 256,
    FOCUS = FIRST_VIEW + VIEWS,
    HIDE,
    THREAD,
    PROCESS,
    NO_INLINED,
    NO_LIBRARIES,
    OVERHEAD,
    METRIC,
    IDLE,
    NAMES,
    MARK_ESTIMATES,
    RUN,
    DIFF,
    DIFF_PROGRAM,
    THRESHOLD,
    AGAINST,
    TIME_LIMIT,
    WATCH,
    WINDOW,
    SINCE,
    SAVE,
    PID,
    SOURCE_DIR,
    DEBUG_DIR,
    ADDR2LINE,
};

static const struct option long_options[] = {
    {"flat", no_argument, NULL, FIRST_VIEW + VIEW_FLAT},
    {"tree", no_argument, NULL, FIRST_VIEW + VIEW_TREE},
    {"callers", no_argument, NULL, FIRST_VIEW + VIEW_CALLERS},
    {"processes", no_argument, NULL, FIRST_VIEW + VIEW_PROCESSES},
    {"process", required_argument, NULL, PROCESS},
    {"threads", no_argument, NULL, FIRST_VIEW + VIEW_THREADS},
    {"waits", no_argument, NULL, FIRST_VIEW + VIEW_WAITS},
    {"slow", no_argument, NULL, FIRST_VIEW + VIEW_SLOW},
    {"regions", no_argument, NULL, FIRST_VIEW + VIEW_REGIONS},
    {"parallel", no_argument, NULL, FIRST_VIEW + VIEW_PARALLEL},
    {"ranks", no_argument, NULL, FIRST_VIEW + VIEW_RANKS},
    {"lines", no_argument, NULL, FIRST_VIEW + VIEW_LINES},
    {"source", no_argument, NULL, FIRST_VIEW + VIEW_SOURCE},
    {"addresses", no_argument, NULL, FIRST_VIEW + VIEW_ADDRESSES},
    {"advice", no_argument, NULL, FIRST_VIEW + VIEW_ADVICE},
    {"limit", required_argument, NULL, 'n'},
    {"focus", required_argument, NULL, FOCUS},
    {"hide", required_argument, NULL, HIDE},
    {"thread", required_argument, NULL, THREAD},
    {"no-inlined", no_argument, NULL, NO_INLINED},
    {"no-libraries", no_argument, NULL, NO_LIBRARIES},
    {"overhead", no_argument, NULL, OVERHEAD},
    {"metric", required_argument, NULL, METRIC},
    {"idle", no_argument, NULL, IDLE},
    {"format", required_argument, NULL, 'f'},
    {"output", required_argument, NULL, 'o'},
    {"names", required_argument, NULL, NAMES},
    {"mark-estimates", no_argument, NULL, MARK_ESTIMATES},
    {"run", no_argument, NULL, RUN},
    {"diff", required_argument, NULL, DIFF},
    {"diff-program", required_argument, NULL, DIFF_PROGRAM},
    {"threshold", required_argument, NULL, THRESHOLD},
    {"against", required_argument, NULL, AGAINST},
    {"time-limit", required_argument, NULL, TIME_LIMIT},
    {"watch", no_argument, NULL, WATCH},
    {"window", required_argument, NULL, WINDOW},
    {"since", required_argument, NULL, SINCE},
    {"save", required_argument, NULL, SAVE},
    {"pid", required_argument, NULL, PID},
    {"source-dir", required_argument, NULL, SOURCE_DIR},
    {"debug-dir", required_argument, NULL, DEBUG_DIR},
    {"addr2line", required_argument, NULL, ADDR2LINE},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},
    {0},
};

static const char *const format_names[] = {"text",  "json", "folded", "callgrind",
                                           "pprof", "html", "chrome", NULL};
static const char *const style_names[] = {"short", "full", "raw", NULL};

static unsigned parse_choice(const char *option, const char *value, const char *const choices[])
{
    char list[80] = "";
    for (unsigned i = 0; choices[i]; i++) {
        if (strcmp(value, choices[i]) == 0)
            return i;
        snprintf(list + strlen(list), sizeof list - strlen(list), " %s", choices[i]);
    }
    die("%s is '%s', but must be one of:%s", option, value, list);
}

static size_t parse_limit(const char *value)
{
    char *end;
    unsigned long limit = strtoul(value, &end, 10);
    if (*value < '0' || *value > '9' || *end)
        die("--limit is '%s', but must be a number of rows, or 0 for all", value);
    return limit ? limit : SIZE_MAX;
}

static double parse_threshold(const char *value)
{
    char *end;
    double percent = strtod(value, &end);
    if (end == value || (*end && strcmp(end, "%") != 0) || !isfinite(percent) || percent < 0)
        die("--threshold is '%s', but must be a percentage such as 5", value);
    return percent;
}

static double parse_seconds(const char *option, const char *value)
{
    char *end;
    double seconds = strtod(value, &end);
    if ((*end && strcmp(end, "s") != 0) || !(seconds > 0 && seconds < 1e9))
        die("%s is '%s', but must be a number of seconds such as 10", option, value);
    return seconds;
}

static uint64_t parse_pid(const char *value)
{
    char *end;
    long pid = strtol(value, &end, 10);
    if (*end || pid <= 0 || pid >= INT32_MAX)
        die("--pid is '%s', but must be one process id", value);
    return (uint64_t)pid;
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
static void add_operand(struct load_request *input, const char *operand)
{
    if (!input->program && input->gmons.count == 0 && !is_profile(operand) &&
        !names_companion(operand))
        input->program = operand;
    else
        TABLE_APPEND(input->gmons, operand);
}

// The shell would give all but the first of a pattern's files to the other side.
static void add_baselines(struct load_request *baseline, const char *pattern)
{
    glob_t found;
    if (access(pattern, F_OK) == 0 || glob(pattern, 0, NULL, &found) != 0) {
        TABLE_APPEND(baseline->gmons, pattern);
        return;
    }
    for (size_t i = 0; i < found.gl_pathc; i++)
        TABLE_APPEND(baseline->gmons, intern(found.gl_pathv[i]));
    globfree(&found);
}

static _Noreturn void print_and_exit(const char *text)
{
    fputs(text, stdout);
    finish_output(stdout, "standard output");
    exit(EXIT_SUCCESS);
}

static void apply_filter_option(struct filter *filter, int code, const char *value)
{
    if (code == FOCUS)
        TABLE_APPEND(filter->focus.list, value);
    else if (code == HIDE)
        TABLE_APPEND(filter->hide.list, value);
    else if (code == THREAD)
        TABLE_APPEND(filter->threads.list, value);
    filter->hide_inlined |= code == NO_INLINED;
    filter->hide_unprofiled |= code == NO_LIBRARIES;
    filter->show_overhead |= code == OVERHEAD;
}

static void apply_live_option(struct options *options, int code, const char *value)
{
    if (code == WINDOW)
        options->window = parse_seconds("--window", value);
    else if (code == SINCE)
        options->since = value;
    else if (code == SAVE)
        options->save = value;
    else if (code == PID)
        options->pid = parse_pid(value);
    options->watch |= code == WATCH;
}

static void apply_option(struct options *options, int code, const char *value)
{
    switch (code) {
    case OPERAND:
        add_operand(&options->input, value);
        break;
    case FIRST_VIEW ... FIRST_VIEW + VIEWS - 1:
        options->views |= 1U << (code - FIRST_VIEW);
        break;
    case FOCUS ... OVERHEAD:
        if (code == PROCESS)
            TABLE_APPEND(options->input.processes, value);
        apply_filter_option(&options->filter, code, value);
        break;
    case WATCH ... PID:
        apply_live_option(options, code, value);
        break;
    case 'n':
        options->limit = parse_limit(value);
        break;
    case 'f':
        options->format = (enum format)parse_choice("--format", value, format_names);
        break;
    case 'o':
        options->output = strcmp(value, "-") == 0 ? NULL : value;
        break;
    case METRIC:
        options->metric = (enum shown_metric)parse_choice("--metric", value, shown_metric_names);
        break;
    case IDLE:
        options->keep_idle = true;
        break;
    case MARK_ESTIMATES:
        options->mark_estimates = true;
        break;
    case NAMES:
        options->names = (enum name_style)parse_choice("--names", value, style_names);
        break;
    case DIFF:
        add_baselines(&options->baseline, value);
        break;
    case DIFF_PROGRAM:
        options->baseline.program = value;
        break;
    case THRESHOLD:
        options->threshold = parse_threshold(value);
        break;
    case AGAINST:
        options->against = value;
        break;
    case TIME_LIMIT:
        options->time_limit = parse_seconds("--time-limit", value);
        break;
    case SOURCE_DIR:
        options->source_directory = value;
        break;
    case DEBUG_DIR:
        options->input.lookup.debug_directory = value;
        break;
    case ADDR2LINE:
        options->input.lookup.addr2line = value;
        break;
    case 'h':
        print_and_exit(usage);
    case 'v':
        print_and_exit("mcountx-report " PACKAGE_VERSION "\n");
    default:
        die("--help lists the options");
    }
}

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

// Before the program is run, or anything is read.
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
    *options = (struct options){.input.lookup.debug_directory = "/usr/lib/debug",
                                .threshold = -1,
                                .time_limit = DEFAULT_TIME_LIMIT,
                                .format = FORMATS,
                                .metric = SHOW_RECORDED};
    argv[0] = program_invocation_short_name; // for getopt's messages
    int code;
    while ((code = getopt_long(argc, argv, "-n:f:o:hv", long_options, NULL)) != -1 && code != RUN)
        apply_option(options, code, optarg);
    if (code == RUN)
        options->command = argv + optind + (optind < argc && strcmp(argv[optind], "--") == 0);
    while (code != RUN && optind < argc)
        add_operand(&options->input, argv[optind++]);
    options->only_saving = options->save && !options->views && !options->output &&
                           options->format == FORMATS && options->baseline.gmons.count == 0;
    if (options->format == FORMATS)
        options->format = format_for(options->output);
    refuse_conflicts(options);
    refuse_live_conflicts(options);
    fill_in_defaults(options);
}

void options_free(struct options *options)
{
    table_free(&options->input.gmons);
    table_free(&options->input.processes);
    table_free(&options->baseline.gmons);
    table_free(&options->filter.focus.list);
    table_free(&options->filter.hide.list);
    table_free(&options->filter.threads.list);
}
