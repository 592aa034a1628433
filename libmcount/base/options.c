#include "libmcount/base/options.h"

#include <signal.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "gmon/text.h"
#include "libmcount/arch/arch.h"
#include "libmcount/base/message.h"
#include "libmcount/base/process.h"

static struct mcx_options settings = {.redirect = MCX_UNSET, .checkpoints = MCX_UNSET};
const struct mcx_options *const mcx_options = &settings;

const char *mcx_variable(const char *name)
{
    for (char **entry = environ; entry && *entry; entry++) {
        const char *rest = mcx_after(*entry, name);
        if (rest && *rest == '=')
            return rest[1] ? rest + 1 : NULL;
    }
    return NULL;
}

// Programs write over their environment, to set their title for instance.
static const char *keep(const char *value)
{
    return value ? mcx_arena_copy(&mcx_process_arena, value, mcx_length(value)) : NULL;
}

static void reject(const char *name, const char *value, const char *expected)
{
    MCX_SAY("ignoring ", name, "=", value, " (use ", expected, ")");
}

// The index of the variable's value among `words`, or -1.
static int choice(const char *name, const char *const *words, size_t count)
{
    const char *value = mcx_variable(name);
    if (!value)
        return -1;
    char buffer[160];
    struct mcx_text expected = mcx_text_in(buffer, sizeof buffer);
    for (size_t i = 0; i < count; i++) {
        if (mcx_same(value, words[i]))
            return (int)i;
        if (i > 0)
            mcx_text_add(&expected, i + 1 < count ? ", " : " or ");
        mcx_text_add(&expected, words[i]);
    }
    reject(name, value, buffer);
    return -1;
}

#define CHOICE(name, ...)                                                                          \
    choice(name, (const char *const[]){__VA_ARGS__},                                               \
           sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))

static bool switched_on(const char *name)
{
    return CHOICE(name, "0", "1") == 1;
}

static const char *after_digits(const char *text)
{
    while (mcx_is_digit(*text))
        text++;
    return text;
}

// -1 unless `text` is a small decimal number.
static int number(const char *text)
{
    return text && mcx_is_digit(*text) && !*after_digits(text) && mcx_length(text) < 10
               ? (int)mcx_decimal(text)
               : -1;
}

// Seconds, perhaps with a fraction.
static void read_interval(void)
{
    const char *value = mcx_variable("MCOUNTX_INTERVAL");
    if (!value)
        return;
    uint64_t unit = 1000000000, ns = mcx_decimal(value) * unit;
    const char *point = after_digits(value), *at = point + (*point == '.');
    for (; mcx_is_digit(*at); at++)
        ns += (unit /= 10) * (uint64_t)(*at - '0');
    if (*at || point - value > 9 || mcx_same(value, ".")) {
        reject("MCOUNTX_INTERVAL", value, "seconds, such as 5 or 0.5, or 0 for no checkpoints");
        return;
    }
    settings.checkpoints = ns ? MCX_ON : MCX_OFF;
    settings.interval_ns = ns;
}

static int dump_signal(void)
{
    static const struct {
        const char *name;
        int number;
    } signals[] = {{"USR1", SIGUSR1}, {"USR2", SIGUSR2},   {"HUP", SIGHUP},   {"INT", SIGINT},
                   {"QUIT", SIGQUIT}, {"TERM", SIGTERM},   {"ALRM", SIGALRM}, {"PROF", SIGPROF},
                   {"URG", SIGURG},   {"WINCH", SIGWINCH}, {"PWR", SIGPWR},   {"XCPU", SIGXCPU}};
    const char *value = mcx_variable("MCOUNTX_DUMP_SIGNAL");
    if (!value)
        return 0;
    const char *name = mcx_after(value, "SIG") ? mcx_after(value, "SIG") : value;
    for (size_t i = 0; i < MCX_COUNT_OF(signals); i++)
        if (mcx_same(name, signals[i].name) || number(value) == signals[i].number)
            return signals[i].number;
    if (number(value) >= SIGRTMIN && number(value) <= SIGRTMAX)
        return number(value);
    reject("MCOUNTX_DUMP_SIGNAL", value, "a signal that can be caught, such as USR1");
    return 0;
}

static const char *output(void)
{
    const char *value = mcx_variable("MCOUNTX_OUTPUT");
    for (const char *at = value; at && *at; at++) {
        if (*at == '%' && *++at != 'p' && *at != '%') {
            reject("MCOUNTX_OUTPUT", value, "%p for the process id, and %% for a percent sign");
            return NULL;
        }
    }
    return value;
}

// The variables that give a rank's number, its job's size and its job's name. A launcher that may
// run inside another's job comes before that one, whose variables its ranks inherit.
static const struct launcher {
    const char *rank, *size, *job[2];
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", {"PMIX_NAMESPACE", "OMPI_MCA_orte_hnp_uri"}},
    {"PMI_ID", "PMI_SIZE", {NULL, NULL}},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", {NULL, NULL}},
    {"PMI_RANK", "PMI_SIZE", {NULL, NULL}},
    {"PALS_RANKID", NULL, {"PALS_APID", NULL}},
    {"PMIX_RANK", "SLURM_STEP_NUM_TASKS", {"PMIX_NAMESPACE", NULL}},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", {"SLURM_STEP_ID", "SLURM_JOB_ID"}},
};

// A batch script is task 0 too, however many tasks its job has. Only a step has ranks.
static bool is_alone_in_slurm(void)
{
    int tasks = number(mcx_variable("SLURM_STEP_NUM_TASKS"));
    if (tasks < 0 && number(mcx_variable("SLURM_STEP_ID")) >= 0)
        tasks = number(mcx_variable("SLURM_NTASKS"));
    return number(mcx_variable("SLURM_PROCID")) == 0 && tasks <= 1;
}

static void read_rank(void)
{
    const struct launcher *it = launchers, *slurm = launchers + MCX_COUNT_OF(launchers) - 1;
    while (it < slurm && number(mcx_variable(it->rank)) < 0)
        it++;
    if (number(mcx_variable(it->rank)) < 0 || (it == slurm && is_alone_in_slurm()))
        return;
    settings.rank_plus_one = (unsigned)number(mcx_variable(it->rank)) + 1;
    const int size = it->size ? number(mcx_variable(it->size)) : 0;
    settings.ranks = size >= (int)settings.rank_plus_one ? (unsigned)size : 0;
    for (size_t i = 0; i < MCX_COUNT_OF(it->job) && it->job[i] && mcx_variable(it->job[i]); i++) {
        const char *name = mcx_variable(it->job[i]);
        settings.job = mcx_mix(settings.job, mcx_hash_bytes(name, mcx_length(name))) | 1;
    }
}

static void read_event(void)
{
    enum { FIRST_EVENT = MCX_METRIC_WALL + 1 };
    const char *names[MCX_METRICS - FIRST_EVENT];
    for (size_t i = 0; i < MCX_COUNT_OF(names); i++)
        names[i] = mcx_metrics[FIRST_EVENT + i].name;
    int event = choice("MCOUNTX_EVENT", names, MCX_COUNT_OF(names));
    if (event >= 0)
        settings.metric = (enum mcx_metric)(FIRST_EVENT + event);
    else
        mcx_options_drop_event();
}

void mcx_options_drop_event(void)
{
    settings.metric = settings.wall ? MCX_METRIC_WALL : MCX_METRIC_CPU;
}

void mcx_options_drop_lines(void)
{
    settings.lines = false;
}

void mcx_options_read_prefix(void)
{
    const char *prefix = getauxval(AT_SECURE) ? NULL : mcx_variable("GMON_OUT_PREFIX");
    if (prefix && !(settings.output_prefix && mcx_same(prefix, settings.output_prefix)))
        settings.output_prefix = keep(prefix);
}

void mcx_options_read(void)
{
    struct mcx_options *options = &settings;
    if (getauxval(AT_SECURE))
        return;
    options->output = keep(output());
    mcx_options_read_prefix();
    read_rank();
    options->exclude = keep(mcx_variable("MCOUNTX_EXCLUDE"));
    options->wall = CHOICE("MCOUNTX_CLOCK", "cpu", "wall") == 1;
    read_event();

    // Samples cannot see where a thread sleeps, so wall time is not split unless the user asks.
    int mode = CHOICE("MCOUNTX_MODE", "auto", "exact", "light");
    options->light = mode == 2;
    options->exact = mode < 0 ? options->wall : mode == 1;
    int timer = CHOICE("MCOUNTX_TIMER", "auto", "counter", "system");
    options->timer = timer < 0 ? MCX_TIMER_AUTO : (enum mcx_timer_choice)timer;

    options->redirect = (enum mcx_switch)CHOICE("MCOUNTX_REDIRECT", "0", "1");
    // Only samples can tell a rank's time in MPI from its computing.
    int lines = CHOICE("MCOUNTX_LINES", "0", "1");
    options->lines_asked = lines == 1;
    options->lines =
        lines < 0 ? options->rank_plus_one && !options->exact && MCX_ARCH_HAS_PG : lines == 1;
    options->paused = switched_on("MCOUNTX_PAUSED");
    options->catch_signals = CHOICE("MCOUNTX_CATCH_SIGNALS", "0", "1") != 0;
    options->dump_signal = dump_signal();
    read_interval();
}
