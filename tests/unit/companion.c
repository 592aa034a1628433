// The companion file: round trips, files from later releases, and damage.
#include "tests/unit/support.h"

#include "gmon/companion_reader.h"
#include "gmon/companion_writer.h"
#include "gmon/cursor.h"

enum { HEADER = 16, SECTION_HEADER = 16, LEAST_ROWS = 2, MOST_ROWS = 20 };

// Fields get 56 bits, so that no sum overflows.
static void *random_rows(uint64_t *seed, size_t size, size_t *count)
{
    *count = LEAST_ROWS + random_below(seed, MOST_ROWS);
    uint64_t *fields = xcalloc(*count, size);
    for (size_t i = 0; i < *count * size / sizeof *fields; i++)
        fields[i] = random_size(seed, 56);
    return fields;
}

// Makes a random field an index below `count`.
static void fit(uint64_t *field, size_t count)
{
    *field = count ? *field % count : 0;
}

static void fit_or_none(uint64_t *field, size_t count)
{
    fit(field, count + 1);
    *field = *field == count ? MCX_NONE : *field;
}

static void fit_indices(struct mcx_profile *p)
{
    for (size_t i = 0; i < p->module_count; i++) {
        fit(&p->modules[i].file, p->string_bytes);
        fit(&p->modules[i].build_id, p->string_bytes);
    }
    for (size_t i = 0; i < p->function_count; i++) {
        fit(&p->functions[i].module, p->module_count);
        fit(&p->functions[i].name, p->string_bytes);
    }
    for (size_t i = 0; i < p->arc_count; i++) {
        fit_or_none(&p->arcs[i].caller, p->function_count);
        fit(&p->arcs[i].callee, p->function_count);
    }
    for (size_t i = 0; i < p->thread_count; i++) {
        fit(&p->threads[i].name, p->string_bytes);
        fit(&p->threads[i].blocked_path, p->path_count + 1);
        fit(&p->threads[i].blocked_call, p->string_bytes);
    }
    for (size_t i = 0; i < p->path_count; i++) {
        fit_or_none(&p->paths[i].parent, i);
        fit(&p->paths[i].function, p->function_count);
        fit(&p->paths[i].thread, p->thread_count);
    }
    for (size_t i = 0; i < p->sample_count; i++) {
        fit(&p->samples[i].path, p->path_count);
        fit(&p->samples[i].module, p->module_count);
        fit_or_none(&p->samples[i].leaf_module, p->module_count);
        fit_or_none(&p->samples[i].entry_module, p->module_count);
    }
    for (size_t i = 0; i < p->region_count; i++) {
        fit_or_none(&p->regions[i].parent, i);
        fit(&p->regions[i].thread, p->thread_count);
        fit(&p->regions[i].name, p->string_bytes);
    }
    for (size_t i = 0; i < p->wait_count; i++) {
        fit(&p->waits[i].path, p->path_count);
        fit(&p->waits[i].call, p->string_bytes);
    }
    for (size_t i = 0; i < p->spread_count; i++) {
        fit(&p->spreads[i].function, p->function_count);
        p->spreads[i].bucket = p->spreads[i].bucket % 256 | MCX_FIRST_BUCKET;
    }
    for (size_t i = 0; i < p->slow_call_count; i++) {
        fit(&p->slow_calls[i].path, p->path_count);
        fit(&p->slow_calls[i].call, p->string_bytes);
    }
    for (size_t i = 0; i < p->region_run_count; i++)
        fit(&p->region_runs[i].region, p->region_count);
    for (size_t i = 0; i < p->parallel_count; i++) {
        fit(&p->parallels[i].path, p->path_count);
        fit(&p->parallels[i].thread, p->thread_count);
        fit(&p->parallels[i].module, p->module_count);
        p->parallels[i].team = p->parallels[i].member + 1;
    }
}

static struct mcx_profile random_profile(uint64_t seed)
{
    struct mcx_profile p = {0};
    size_t count;
    struct mcx_run *runs = random_rows(&seed, sizeof *runs, &count);
    p.run = runs[0];
    free(runs);
    p.run.id |= 1;
    p.run.metric %= MCX_METRICS;
    p.strings = random_rows(&seed, 8, &count);
    p.string_bytes = 8 * count - random_below(&seed, 8);
    p.strings[0] = p.strings[p.string_bytes - 1] = '\0';
    p.modules = random_rows(&seed, sizeof *p.modules, &p.module_count);
    p.functions = random_rows(&seed, sizeof *p.functions, &p.function_count);
    p.arcs = random_rows(&seed, sizeof *p.arcs, &p.arc_count);
    p.threads = random_rows(&seed, sizeof *p.threads, &p.thread_count);
    p.paths = random_rows(&seed, sizeof *p.paths, &p.path_count);
    p.samples = random_rows(&seed, sizeof *p.samples, &p.sample_count);
    p.regions = random_rows(&seed, sizeof *p.regions, &p.region_count);
    p.losses = random_rows(&seed, sizeof *p.losses, &p.loss_count);
    p.waits = random_rows(&seed, sizeof *p.waits, &p.wait_count);
    p.spreads = random_rows(&seed, sizeof *p.spreads, &p.spread_count);
    p.slow_calls = random_rows(&seed, sizeof *p.slow_calls, &p.slow_call_count);
    p.region_runs = random_rows(&seed, sizeof *p.region_runs, &p.region_run_count);
    p.parallels = random_rows(&seed, sizeof *p.parallels, &p.parallel_count);
    fit(&p.run.title, p.string_bytes);
    fit_indices(&p);
    return p;
}

static void write_to(struct memory_file *file, const struct mcx_profile *profile)
{
    memory_file_start(file);
    mcx_companion_write(&file->sink, profile);
    assert_int_equal(mcx_sink_flush(&file->sink), 0);
}

#define assert_same_rows(rows, count)                                                              \
    do {                                                                                           \
        assert_int_equal(read.count, expected->count);                                             \
        assert_memory_equal(read.rows, expected->rows, read.count * sizeof *read.rows);            \
    } while (0)

static void assert_reads_as(const struct memory_file *file, const struct mcx_profile *expected)
{
    struct mcx_profile read;
    struct mcx_error error;
    if (!mcx_companion_read(&read, file->bytes, file->size, &error))
        fail_msg("%s", error.message);
    assert_memory_equal(&read.run, &expected->run, sizeof read.run);
    assert_same_rows(strings, string_bytes);
    assert_same_rows(modules, module_count);
    assert_same_rows(functions, function_count);
    assert_same_rows(arcs, arc_count);
    assert_same_rows(threads, thread_count);
    assert_same_rows(paths, path_count);
    assert_same_rows(samples, sample_count);
    assert_same_rows(regions, region_count);
    assert_same_rows(losses, loss_count);
    assert_same_rows(waits, wait_count);
    assert_same_rows(spreads, spread_count);
    assert_same_rows(slow_calls, slow_call_count);
    assert_same_rows(region_runs, region_run_count);
    assert_same_rows(parallels, parallel_count);
    mcx_profile_free(&read);
}

static void assert_refused(const uint8_t *bytes, size_t size, const char *why)
{
    struct mcx_profile profile;
    struct mcx_error error;
    assert_false(mcx_companion_read(&profile, bytes, size, &error));
    assert_contains(error.message, why);
}

TEST(random_profiles_come_back)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct mcx_profile profile = random_profile(seed);
        struct memory_file file;
        write_to(&file, &profile);
        assert_reads_as(&file, &profile);
        free(file.bytes);
        mcx_profile_free(&profile);
    }
}

static void put_section(struct mcx_sink *sink, uint64_t tag, uint64_t size, uint64_t count)
{
    mcx_sink_uint(sink, tag, 4, false);
    mcx_sink_uint(sink, size, 4, false);
    mcx_sink_uint(sink, count, 8, false);
}

// As a later release might write it: a new section before each, and a new field in each record.
static void extend(struct memory_file *later, const struct memory_file *file)
{
    struct mcx_cursor in = mcx_cursor_over(file->bytes, file->size, false);
    memory_file_start(later);
    mcx_sink_bytes(&later->sink, mcx_cursor_take(&in, HEADER), HEADER);
    while (mcx_cursor_left(&in)) {
        uint64_t tag = mcx_cursor_uint(&in, 4);
        size_t size = (size_t)mcx_cursor_uint(&in, 4);
        uint64_t count = mcx_cursor_uint(&in, 8);
        size_t extra = size >= 8 ? 8 : 0;
        put_section(&later->sink, 1000 + tag, 3, 2);
        mcx_sink_bytes(&later->sink, "future", 6);
        put_section(&later->sink, tag, size + extra, count);
        while (count--) {
            mcx_sink_bytes(&later->sink, mcx_cursor_take(&in, size), size);
            mcx_sink_bytes(&later->sink, "newfield", extra);
        }
    }
    mcx_sink_flush(&later->sink);
}

TEST(new_sections_and_fields_are_skipped)
{
    struct mcx_profile profile = random_profile(1);
    struct memory_file file;
    struct memory_file later;
    write_to(&file, &profile);
    extend(&later, &file);
    assert_reads_as(&later, &profile);
    free(later.bytes);
    free(file.bytes);
    mcx_profile_free(&profile);
}

static void assert_byte_refused(struct memory_file *file, size_t at, uint8_t byte, const char *why)
{
    uint8_t saved = file->bytes[at];
    file->bytes[at] = byte;
    assert_refused(file->bytes, file->size, why);
    file->bytes[at] = saved;
}

TEST(broken_framing_is_refused)
{
    struct mcx_profile profile = random_profile(2);
    struct memory_file file;
    write_to(&file, &profile);
    for (size_t size = 8; size < file.size; size++)
        assert_refused(file.bytes, size, "truncated");
    assert_byte_refused(&file, 0, 'M', "not a companion");
    assert_byte_refused(&file, 8, 2, "version 2, but this release reads up to version 1");
    assert_byte_refused(&file, HEADER, 99, "exactly one run");
    assert_byte_refused(&file, HEADER + 5, 0, "too short");
    assert_byte_refused(&file, HEADER + 15, 0x80, "run section is cut short");
    assert_byte_refused(&file, HEADER, MCX_SECTION_LOSSES, "two losses sections");
    memory_file_append(&file, (const uint8_t *)"", 1);
    assert_refused(file.bytes, file.size, "follow its end");
    free(file.bytes);
    mcx_profile_free(&profile);
}

static void assert_field_refused(struct mcx_profile *p, uint64_t *field, uint64_t value,
                                 const char *why)
{
    uint64_t saved = *field;
    struct memory_file file;
    *field = value;
    write_to(&file, p);
    assert_refused(file.bytes, file.size, why);
    free(file.bytes);
    *field = saved;
}

#define REFUSED(field, value, why) assert_field_refused(&p, &p.field, value, why)

TEST(every_reference_is_checked)
{
    struct mcx_profile p = random_profile(3);
    REFUSED(run.id, 0, "no id");
    REFUSED(run.metric, MCX_METRICS, "upgrade");
    REFUSED(modules[1].file, p.string_bytes, "file of module 1");
    REFUSED(modules[1].build_id, p.string_bytes, "build id of module 1");
    REFUSED(functions[1].module, p.module_count, "module of function 1");
    REFUSED(functions[1].name, p.string_bytes, "name of function 1");
    REFUSED(arcs[1].caller, p.function_count, "caller of arc 1");
    REFUSED(arcs[1].callee, MCX_NONE, "callee of arc 1");
    REFUSED(threads[1].name, p.string_bytes, "name of thread 1");
    REFUSED(paths[1].parent, 1, "parent of path 1");
    REFUSED(paths[1].function, p.function_count, "function of path 1");
    REFUSED(paths[1].thread, p.thread_count, "thread of path 1");
    REFUSED(samples[1].path, p.path_count, "path of sample 1");
    REFUSED(samples[1].module, p.module_count, "module of sample 1");
    REFUSED(samples[1].leaf_module, p.module_count, "leaf module of sample 1");
    REFUSED(samples[1].entry_module, p.module_count, "entry module of sample 1");
    REFUSED(regions[1].parent, 1, "parent of region 1");
    REFUSED(regions[1].thread, p.thread_count, "thread of region 1");
    REFUSED(regions[1].name, p.string_bytes, "name of region 1");
    REFUSED(waits[1].path, p.path_count, "path of wait 1");
    REFUSED(waits[1].call, p.string_bytes, "call of wait 1");
    REFUSED(spreads[1].function, p.function_count, "function of spread 1");
    REFUSED(spreads[1].bucket, MCX_FIRST_BUCKET - 1, "bucket of spread 1");
    REFUSED(spreads[1].bucket, MCX_LAST_BUCKET + 1, "bucket of spread 1");
    REFUSED(slow_calls[1].path, p.path_count, "path of slow call 1");
    REFUSED(region_runs[1].region, p.region_count, "region of region run 1");
    REFUSED(parallels[1].path, p.path_count, "path of parallel region 1");
    REFUSED(parallels[1].thread, p.thread_count, "thread of parallel region 1");
    REFUSED(parallels[1].module, p.module_count, "module of parallel region 1");
    REFUSED(parallels[1].team, 0, "member of parallel region 1");
    p.strings[p.string_bytes - 1] = 'x';
    REFUSED(run.pid, 1, "end with a NUL");
    mcx_profile_free(&p);
}

TEST(every_sum_is_checked)
{
    struct mcx_profile p = random_profile(3);
    REFUSED(run.overhead, UINT64_MAX, "overflow");
    REFUSED(arcs[0].calls, UINT64_MAX, "overflow");
    REFUSED(threads[0].threads, UINT64_MAX, "overflow");
    REFUSED(threads[0].outside, UINT64_MAX, "overflow");
    REFUSED(paths[0].calls, UINT64_MAX, "overflow");
    REFUSED(paths[0].self, UINT64_MAX, "overflow");
    REFUSED(samples[0].weight, UINT64_MAX, "overflow");
    REFUSED(regions[0].count, UINT64_MAX, "overflow");
    REFUSED(regions[0].total_ns, UINT64_MAX, "overflow");
    REFUSED(regions[0].unclosed, UINT64_MAX, "overflow");
    REFUSED(losses[0].amount, UINT64_MAX, "overflow");
    REFUSED(paths[0].wait, UINT64_MAX, "overflow");
    REFUSED(threads[0].outside_wait, UINT64_MAX, "overflow");
    REFUSED(threads[0].ready_ns, UINT64_MAX, "overflow");
    REFUSED(waits[0].count, UINT64_MAX, "overflow");
    REFUSED(waits[0].wait_ns, UINT64_MAX, "overflow");
    REFUSED(spreads[0].count, UINT64_MAX, "overflow");
    p.slow_calls[0].start_ns = p.region_runs[0].start_ns = 1;
    REFUSED(slow_calls[0].duration_ns, UINT64_MAX, "overflow");
    REFUSED(region_runs[0].duration_ns, UINT64_MAX, "overflow");
    mcx_profile_free(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_profiles_come_back),
        cmocka_unit_test(new_sections_and_fields_are_skipped),
        cmocka_unit_test(broken_framing_is_refused),
        cmocka_unit_test(every_reference_is_checked),
        cmocka_unit_test(every_sum_is_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
