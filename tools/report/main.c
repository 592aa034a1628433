// mcountx-report is a pipeline: load/ reads profiles into a model/, sum/ adds that up, and text/,
// export/ or page/ writes the result.
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/life.h"
#include "tools/common/run.h"
#include "tools/common/terminal.h"
#include "tools/report/analysis.h"
#include "tools/report/export/export.h"
#include "tools/report/model/metric.h"
#include "tools/report/options.h"
#include "tools/report/output.h"
#include "tools/report/page/html.h"
#include "tools/report/save.h"
#include "tools/report/text/text.h"

enum { TEXT_MARGIN = 3 };

// The message suggests a wider pattern only if that would match.
static _Noreturn void refuse_focus(const struct model *model, const char *pattern)
{
    int end = (int)strlen(pattern);
    while (end > 0 && pattern[end - 1] == '*')
        end--;
    const char *core = pattern + (end > 0 ? strspn(pattern, "*") : 0);
    const int length = end - (int)(core - pattern);
    const char *const wider[] = {internf("*%.*s*", length, core),
                                 internf("*%.*s*.so*", length, core)};
    for (size_t i = 0; i < sizeof wider / sizeof *wider; i++)
        if (matches_any_function(model, wider[i]))
            die("--focus: no function matches '%s' (try '%s')", pattern, wider[i]);
    die("--focus: no function matches '%s' (--flat lists them%s)", pattern,
        model->spots.count ? "" : "; those without hooks need a run with MCOUNTX_LINES=1");
}

// A mistyped pattern must not pass for a function that costs nothing. `other` may be NULL.
static void check_patterns(const struct filter *filter, struct model *model,
                           const struct model *other)
{
    EACH (it, filter->focus.list) {
        const char *pattern = *it;
        if (!matches_any_function(model, pattern) &&
            !(other && matches_any_function(other, pattern)))
            refuse_focus(model, pattern);
    }
    EACH (row, filter->threads.list)
        if (!matches_any_thread(model, *row))
            die("--thread: no thread matches '%s' (--threads lists them)", *row);
    EACH (each, filter->hide.list)
        if (!matches_any_function(model, *each))
            model_note(model, "No function matches --hide='%s'.", *each);
}

// Runs the program, makes its profiles the input, and returns whether it succeeded.
static bool run_command(struct options *options)
{
    if (options->input.use_samples)
        setenv("MCOUNTX_LINES", "1", 0);
    bool shares_stdout = options->output || options->format == FORMAT_TEXT;
    struct run run;
    struct mcx_error error;
    if (!run_program(&run, "", options->command, shares_stdout ? STDOUT_FILENO : STDERR_FILENO,
                     &error))
        die("%s", error.message);
    if (run.signal)
        complain("%s was ended by a signal: %s", run.program, strsignal(run.signal));
    else if (run.exit_status)
        complain("%s exited with status %d", run.program, run.exit_status);
    if (!run.gmon_path)
        die("%s wrote no profile (%s)", run.program,
            run.signal ? "it ended before its first checkpoint"
                       : "build it with -pg, and -lmcountx");
    request_run(&options->input, &run);
    bool succeeded = !run.signal && !run.exit_status;
    run_free(&run);
    return succeeded;
}

// `diff` is NULL unless this is a comparison.
static void write_report(const struct options *options, struct analysis *it,
                         const struct diff *diff)
{
    static void (*const writers[FORMATS])(FILE *, const struct document *) = {
        [FORMAT_TEXT] = write_text,     [FORMAT_JSON] = write_json,
        [FORMAT_FOLDED] = write_folded, [FORMAT_CALLGRIND] = write_callgrind,
        [FORMAT_PPROF] = write_pprof,   [FORMAT_HTML] = write_html,
        [FORMAT_CHROME] = write_chrome,
    };
    static void (*const comparers[FORMATS])(FILE *, const struct document *) = {
        [FORMAT_TEXT] = write_diff_text,     [FORMAT_JSON] = write_diff_json,
        [FORMAT_FOLDED] = write_diff_folded, [FORMAT_PPROF] = write_pprof,
        [FORMAT_HTML] = write_html,
    };
    check_patterns(&options->filter, &it->model, diff ? diff->models[BEFORE] : NULL);
    if (options->views & 1U << VIEW_WAITS)
        require_waits(&it->model, "--waits");
    if (options->format == FORMAT_CHROME || options->views & 1U << VIEW_SLOW)
        require_slow_calls(&it->model,
                           options->format == FORMAT_CHROME ? "the chrome format" : "--slow");

    struct document document = {.report = &it->report,
                                .views = options->views,
                                .limit = options->limit,
                                .diff = diff,
                                .mark_estimates = options->mark_estimates};
    const struct life_sums *life = &it->model.life;
    if (life->checkpoint_ns)
        document.footnote = as_sentence(
            describe_checkpoints(life->checkpoints, life->checkpoint_ns, life->longest_pause_ns));
    advice_make(&document.advice, &it->report);
    timeline_of_calls(&document.calls, &it->report);
    timeline_of_regions(&document.region_runs, &it->report);
    stalls_find(&document.stalls, &it->report, &document.calls);
    struct listing_request request = {options->source_directory, options->limit, TEXT_MARGIN};
    if (options->format == FORMAT_HTML)
        list_excerpts(&document.listing, &it->report, &it->model, options->source_directory);
    else if (options->views & 1U << VIEW_SOURCE)
        listing_make(&document.listing, &it->report, &it->model, &request);

    // These formats have no place for notes.
    if (options->format == FORMAT_FOLDED || options->format == FORMAT_CALLGRIND ||
        options->format == FORMAT_CHROME)
        EACH (note, it->model.notes)
            complain("%s", *note);
    struct output output;
    output_open(&output, options->output);
    (diff ? comparers : writers)[options->format](output.stream, &document);
    output_close(&output);
}

// Returns whether the program succeeded, and the threshold held. The tool exits next, so this
// frees nothing.
static bool report_once(struct options *options)
{
    // The baseline is read first, since the run may replace it.
    struct analysis before = {0};
    struct analysis after = {0};
    struct taken taken = {0};
    bool comparing = options->baseline.gmons.count > 0;
    if (comparing)
        analyse(&before, &options->baseline, options);
    bool passed = !options->command || run_command(options);
    struct load_request input = options->input;
    if (needs_taking(options)) {
        take_profiles(&taken, options);
        input.profiles = taken.profiles.rows;
        input.profile_count = taken.profiles.count;
        input.one_run = true;
    }
    if (!options->only_saving)
        analyse(&after, &input, options);
    struct diff diff = {.threshold = -1};
    if (comparing)
        diff_make(&diff, &before.report, &after.report, options->threshold);
    if (!options->only_saving)
        write_report(options, &after, comparing ? &diff : NULL);
    return passed && !diff_regressed(&diff);
}

int main(int argc, char *argv[])
{
    setlocale(LC_CTYPE, "");
    struct options options;
    options_parse(&options, argc, argv);
    if (options.watch) {
        watch(&options);
        return EXIT_SUCCESS;
    }
    return (options.against ? gate(&options) : report_once(&options)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
