// forge GMON: writes GMON and its companion from a description on standard input, so that tests
// know every figure that a report should show.
//
// Each line is a table's name and a row's fields, in the order of gmon/profile.h. Missing fields
// are 0, and `-` is MCX_NONE. Strings may hold \xNN. A # starts a comment.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gmon/companion_writer.h"
#include "gmon/gmon_writer.h"
#include "tools/common/alloc.h"
#include "tools/common/gprof_file.h"
#include "tools/common/terminal.h"

#define BLANKS " \t\n"
#define FIELDS(type) (sizeof(struct mcx_##type) / sizeof(uint64_t))

enum {
    RUN,
    MODULE,
    FUNCTION,
    ARC,
    THREAD,
    PATH,
    SAMPLE,
    REGION,
    LOSS,
    WAIT,
    SPREAD,
    SLOW,
    REGION_RUN,
    PARALLEL,
    TABLES
};

static struct section {
    const char *name;
    size_t width;
    uint64_t strings; // a bit for each field that is one
    uint64_t *fields;
    size_t count, capacity;
} tables[TABLES] = {
    {.name = "run", .width = FIELDS(run), .strings = 1 << offsetof(struct mcx_run, title) / 8},
    {.name = "module", .width = FIELDS(module_row), .strings = 1 << 0 | 1 << 1},
    {.name = "function", .width = FIELDS(function_row), .strings = 1 << 2},
    {.name = "arc", .width = FIELDS(arc_row)},
    {.name = "thread", .width = FIELDS(thread_row), .strings = 1 << 1 | 1 << 9},
    {.name = "context", .width = FIELDS(path_row)},
    {.name = "sample", .width = FIELDS(sample_row)},
    {.name = "region", .width = FIELDS(region_row), .strings = 1 << 2},
    {.name = "loss", .width = FIELDS(loss)},
    {.name = "wait", .width = FIELDS(wait_row), .strings = 1 << 1},
    {.name = "spread", .width = FIELDS(spread_row)},
    {.name = "slow", .width = FIELDS(slow_call_row), .strings = 1 << 5},
    {.name = "region-run", .width = FIELDS(region_run_row)},
    {.name = "parallel", .width = FIELDS(parallel_row)},
};

static struct mcx_profile profile;

static uint64_t add_string(const char *text)
{
    static size_t capacity;
    size_t offset = profile.string_bytes;
    for (bool more = true; more; text++) {
        char c = *text;
        more = c != '\0';
        if (c == '\\' && text[1] == 'x' && text[2] && text[3]) {
            c = (char)strtoul((char[]){text[2], text[3], '\0'}, NULL, 16);
            text += 3;
        }
        profile.strings = xgrow(profile.strings, profile.string_bytes, &capacity, 1);
        profile.strings[profile.string_bytes++] = c;
    }
    return offset;
}

static void add_row(char *line)
{
    const char *word = strtok(line, BLANKS);
    if (!word || *word == '#')
        return;
    struct section *table = tables;
    while (strcmp(table->name, word) != 0)
        if (++table == tables + TABLES)
            die("there is no table called %s", word);
    table->fields =
        xgrow(table->fields, table->count, &table->capacity, table->width * sizeof(uint64_t));
    uint64_t *row = table->fields + table->count++ * table->width;
    memset(row, 0, table->width * sizeof *row);
    for (size_t i = 0; i < table->width && (word = strtok(NULL, BLANKS)) && *word != '#'; i++) {
        if (table->strings >> i & 1)
            row[i] = add_string(word);
        else
            row[i] = *word == '-' ? MCX_NONE : strtoull(word, NULL, 0);
    }
}

static void *rows_of(size_t table, size_t *count)
{
    *count = tables[table].count;
    return tables[table].fields;
}

static void write_gmon(struct mcx_sink *sink)
{
    struct mcx_gmon_writer writer = {
        .sink = sink, .metric = &mcx_metrics[profile.run.metric], .word = 8};
    // The run's total, as far as one record can hold it.
    uint64_t ticks = profile.run.total / writer.metric->cost_per_tick;
    mcx_gmon_write_header(&writer, profile.run.id);
    mcx_gmon_write_bin(&writer, 0x1000, ticks < UINT16_MAX ? ticks : UINT16_MAX, 1);
    mcx_gmon_write_arc(&writer, 0, 0, 0);
}

static void write_companion(struct mcx_sink *sink)
{
    mcx_companion_write(sink, &profile);
}

static void write_file(const char *gmon, const char *suffix, void (*write)(struct mcx_sink *))
{
    char *path = xformat("%s%s", gmon, suffix);
    FILE *out = fopen(path, "w");
    if (!out)
        die("cannot write %s", path);
    uint8_t buffer[BUFSIZ];
    struct mcx_sink sink = stream_sink(out, buffer, sizeof buffer);
    write(&sink);
    mcx_sink_flush(&sink);
    finish_output(out, path);
    fclose(out);
    free(path);
}

int main(int argc, char *argv[])
{
    add_string("");
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) > 0;)
        add_row(line);
    free(line);
    if (argc != 2 || tables[RUN].count != 1)
        die("give one file name, and one run");

    memcpy(&profile.run, tables[RUN].fields, sizeof profile.run);
    profile.modules = rows_of(MODULE, &profile.module_count);
    profile.functions = rows_of(FUNCTION, &profile.function_count);
    profile.arcs = rows_of(ARC, &profile.arc_count);
    profile.threads = rows_of(THREAD, &profile.thread_count);
    profile.paths = rows_of(PATH, &profile.path_count);
    profile.samples = rows_of(SAMPLE, &profile.sample_count);
    profile.regions = rows_of(REGION, &profile.region_count);
    profile.losses = rows_of(LOSS, &profile.loss_count);
    profile.waits = rows_of(WAIT, &profile.wait_count);
    profile.spreads = rows_of(SPREAD, &profile.spread_count);
    profile.slow_calls = rows_of(SLOW, &profile.slow_call_count);
    profile.region_runs = rows_of(REGION_RUN, &profile.region_run_count);
    profile.parallels = rows_of(PARALLEL, &profile.parallel_count);
    write_file(argv[1], "", write_gmon);
    write_file(argv[1], MCX_COMPANION_SUFFIX, write_companion);
    return 0;
}
