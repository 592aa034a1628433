// mcountx-check: says whether a profile can be trusted, and what to do if not.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/check/checks.h"
#include "tools/check/findings.h"
#include "tools/check/probe.h"
#include "tools/common/arguments.h"
#include "tools/common/terminal.h"

struct options {
    bool json;
    bool self_test;
    double cpu_time;
    const char *launcher;
    char **command; // after --run
    const char *files[2];
    size_t file_count;
};

static struct options given = {.launcher = "", .files = {"a.out", "gmon.out"}};

static void take_file(const char *path)
{
    if (given.file_count == 2)
        die("one program and one profile at a time: '%s' is one too many" SEE_HELP, path);
    given.files[given.file_count++] = path;
}

static const struct option_row rows[] = {
    {.help = "Options"},
    {"run", NULL, "run PROGRAM and measure its CPU time, then test its profile", .take = NULL},
    {"self-test", NULL, "test this machine's clock, hooks and sampler", take_flag,
     .target = &given.self_test},
    {"cpu-time", "SECONDS", "the run's true CPU time, user plus system", take_seconds,
     .target = &given.cpu_time},
    {"launcher", "COMMAND", "start programs through COMMAND, such as an emulator", take_text,
     .target = &given.launcher},
    {"json", NULL, "print the findings as JSON", take_flag, .target = &given.json},
};

static const struct syntax syntax = {
    "Usage: mcountx-check [OPTION...] [PROGRAM [GMON]]\n"
    "       mcountx-check [OPTION...] --run PROGRAM [ARG...]\n"
    "       mcountx-check [OPTION...] --self-test\n"
    "Say whether a profile, from mcountx or glibc, can be trusted, and what to do if not.\n"
    "Without GMON, check the latest run. With no arguments and no profile, test the machine.\n",
    "Exit status: 0 if sane (warnings allowed), 1 if not, 2 for bad usage or unreadable input.",
    "mcountx-check (mcountx) " PACKAGE_VERSION,
    rows,
    sizeof rows / sizeof *rows,
    take_file};

static void refuse_conflicts(const struct options *options)
{
    bool names_profile = options->file_count > 0 || options->cpu_time > 0;
    if (options->self_test && (names_profile || options->command))
        die("--self-test takes no program, profile or CPU time" SEE_HELP);
    if (options->command && names_profile)
        die("--run finds the profile and the CPU time itself" SEE_HELP);
    if (options->command && !options->command[0])
        die("--run needs a program" SEE_HELP);
    if (options->command && options->command[0][0] == '-')
        die("options go before --run, and the program after it" SEE_HELP);
}

static int conclude(const struct options *options, struct heading heading,
                    struct findings *findings)
{
    (options->json ? print_json : print_text)(&heading, findings);
    finish_output(stdout, "standard output");
    int status = findings_count(findings, SEVERITY_ERROR) ? EXIT_FAILURE : EXIT_SUCCESS;
    findings_free(findings);
    return status;
}

// Where there is no profile, the program may show why.
static void explain(struct findings *findings, const char *path, const struct run *run)
{
    struct binary program;
    struct mcx_error ignored;
    explain_absence(findings, binary_open(&program, path, &ignored) ? &program : NULL, run);
    binary_close(&program);
}

static void load(struct input *input, const char *program, const char *gmon)
{
    struct mcx_error error;
    if (input_open(input, program, gmon, &error))
        return;
    struct findings findings = {0};
    if (access(gmon, F_OK) != 0)
        explain(&findings, program, NULL);
    if (findings.count)
        die("%s: %s. %s", error.message, findings.items->summary, findings.items->fix);
    struct binary binary;
    struct mcx_error earlier;
    die("%s", binary_open(&binary, program, &earlier) ? error.message : earlier.message);
}

static int test_input(const struct options *options, struct input *input, const struct run *run,
                      const struct family *family, struct findings *findings)
{
    if (!input->has_program)
        die("%s", input->program_error.message);
    check_profile(findings, input, run, options->cpu_time);
    check_processes(findings, family, input->gmon_path, options->file_count == 2);
    struct heading heading = {run ? "run" : "profile", input->program.path, input->gmon_path};
    int status = conclude(options, heading, findings);
    input_close(input);
    return status;
}

// Of a run, the busiest process is shown in full: the busiest of the program, if one is named.
static int test_files(const struct options *options, const struct family *family)
{
    const char *program = options->files[0];
    const char *gmon = options->files[1];
    uint64_t most = 0;
    for (const struct member *it = family->members;
         options->file_count < 2 && it < family->members + family->count; it++) {
        bool eligible = !options->file_count || family->count == 1 ||
                        strcmp(file_base_name(it->program), file_base_name(options->files[0])) == 0;
        if (!eligible || it->run.cpu_ns < most)
            continue;
        most = it->run.cpu_ns;
        gmon = it->gmon;
        bool is_default =
            strcmp(file_base_name(it->program), "a.out") == 0 || access(it->program, F_OK) != 0;
        program = options->file_count || is_default ? options->files[0] : it->program;
    }
    struct input input;
    struct findings findings = {0};
    load(&input, program, gmon);
    return test_input(options, &input, NULL, family, &findings);
}

// What was run may be a script or a wrapper: our profile says which program wrote it.
static void follow_wrapper(struct input *input)
{
    const struct mcx_profile *profile = &input->companion;
    if (input->companion_state != COMPANION_MATCHES)
        return;
    const char *build_id = profile->strings + profile->modules[0].build_id;
    struct binary writer;
    if ((!input->has_program || strcmp(build_id, input->program.build_id) != 0) &&
        binary_open(&writer, profile->strings + profile->modules[0].file, &input->program_error)) {
        binary_close(&input->program);
        input->program = writer;
        input->has_program = true;
    }
}

static int test_run(const struct options *options)
{
    struct run run;
    struct mcx_error error;
    struct findings findings = {0};
    int output = options->json ? STDERR_FILENO : STDOUT_FILENO;
    if (!run_program(&run, options->launcher, options->command, output, &error))
        die("%s", error.message);
    check_exit(&findings, &run);
    int status;
    if (run.gmon_path) {
        struct input input;
        load(&input, run.program, run.gmon_path);
        follow_wrapper(&input);
        status = test_input(options, &input, &run, &run.family, &findings);
    } else {
        explain(&findings, run.program, &run);
        status = conclude(options, (struct heading){"run", run.program, NULL}, &findings);
    }
    run_free(&run);
    return status;
}

static int test_machine(const struct options *options)
{
    struct findings findings = {0};
    self_test(&findings, options->launcher);
    return conclude(options, (struct heading){.mode = "self-test"}, &findings);
}

int main(int argc, char **argv)
{
    given.command = parse_arguments(&syntax, argc, argv);
    const struct options options = given;
    refuse_conflicts(&options);
    if (options.command)
        return test_run(&options);
    struct family family;
    if (options.file_count == 2)
        family_of(&family, options.files[1]);
    else
        family_latest(&family, options.file_count ? options.files[0] : NULL);
    bool has_profile =
        family.count || options.file_count || options.cpu_time > 0 || access("gmon.out", F_OK) == 0;
    int status =
        has_profile && !options.self_test ? test_files(&options, &family) : test_machine(&options);
    family_free(&family);
    return status;
}
