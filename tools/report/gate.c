#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/common/clock.h"
#include "tools/common/terminal.h"
#include "tools/report/analysis.h"
#include "tools/report/sum/pairs.h"
#include "tools/report/text/text.h"

static void measure(struct analysis *it, const struct options *options, const char *program)
{
    struct run run;
    struct mcx_error error;
    const char *scratch = scratch_make();
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    lseek(STDIN_FILENO, 0, SEEK_SET); // each run is to read the same input, if that is a file
    options->command[0] = (char *)program;
    bool ran = run_program(&run, "", options->command, nowhere, &error);
    close(nowhere);
    if (ran && (run.signal || run.exit_status))
        ran = mcx_fail(&error, "%s %s %d", program,
                       run.signal ? "was ended by signal" : "exited with status",
                       run.signal + run.exit_status);
    if (ran && run.family.count == 0)
        ran = mcx_fail(&error, "%s wrote no profile (build it with -pg, and -lmcountx)", program);
    struct load_request request = options->input;
    if (ran) {
        request_run(&request, &run);
        analyse(it, &request, options);
    }
    scratch_remove(scratch);
    table_free(&request.gmons);
    run_free(&run);
    if (!ran)
        die("%s", error.message);
}

// The order changes, so that a steady drift cancels, and each build sometimes follows itself.
static void add_pair(struct pairs *pairs, struct analysis sides[SIDES],
                     const struct options *options, const char *const programs[SIDES])
{
    for (size_t turn = 0; turn < SIDES; turn++) {
        size_t side = (turn + pairs->count) % SIDES;
        analysis_free(&sides[side]);
        measure(&sides[side], options, programs[side]);
    }
    if (sides[BEFORE].report.total == 0 && sides[AFTER].report.total == 0)
        die("there is no cost to compare (see --focus and --thread)");
    struct diff diff;
    diff_make(&diff, &sides[BEFORE].report, &sides[AFTER].report, -1);
    pairs_add(pairs, &diff);
    diff_free(&diff);
}

// Within the time limit, samples are too few to show a small change. So if a notable function's
// time comes from samples, later runs time every call. This first run also warms the caches.
static void choose_mode(struct analysis *it, const struct options *options, const char *program)
{
    measure(it, options, program);
    for (size_t i = 0; it->model.metric <= MCX_METRIC_WALL && i < it->report.functions.count; i++) {
        const struct function_sum *sum = &it->report.functions.rows[i];
        if (sum->self > it->report.total / NOTABLE_ONE_IN &&
            is_split(report_function(&it->report, sum->function), it->model.shown))
            setenv("MCOUNTX_MODE", "exact", 0);
    }
}

bool gate(struct options *options)
{
    const char *const programs[SIDES] = {options->against, options->command[0]};
    const uint64_t start = clock_ns(CLOCK_MONOTONIC);
    struct analysis sides[SIDES] = {0};
    struct pairs pairs = {0};
    enum outcome outcome = OUTCOME_OPEN;
    double seconds = 0;
    choose_mode(&sides[BEFORE], options, programs[BEFORE]);
    for (size_t next_look = LEAST_PAIRS; outcome == OUTCOME_OPEN;) {
        progress_show("seconds of comparing", programs[AFTER], (size_t)seconds,
                      (size_t)options->time_limit);
        add_pair(&pairs, sides, options, programs);
        seconds = (double)(clock_ns(CLOCK_MONOTONIC) - start) / NS_PER_SECOND;
        bool last = pairs.count >= LEAST_PAIRS &&
                    seconds + 1.5 * seconds / (double)pairs.count > options->time_limit;
        if (!last && pairs.count < next_look)
            continue;
        outcome = pairs_judge(&pairs, last);
        next_look += (next_look + 2) / 3;
    }
    progress_clear();
    write_pairs(stdout, &sides[AFTER].model, &pairs, outcome, seconds);
    finish_output(stdout, "standard output");
    return outcome != OUTCOME_SLOWER;
}
