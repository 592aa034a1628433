// Which profiles are of one run, and whether a profile's process is still there.
#include "tests/unit/support.h"

#include <stdio.h>

#include "gmon/kin.h"
#include "gmon/presence.h"

#define SECOND UINT64_C(1000000000)

// `expected` has a digit for each profile: the family that it is to get.
static void assert_families(struct mcx_run *runs, const char *expected)
{
    struct mcx_run *pointers[10];
    for (size_t i = 0; expected[i]; i++)
        pointers[i] = &runs[i];
    assert_true(mcx_runs_join(pointers, strlen(expected)));
    for (size_t i = 0; expected[i]; i++)
        assert_int_equal(runs[i].family, expected[i] - '0');
}

static void joins_across_fork_and_exec(void **state)
{
    (void)state;
    struct mcx_run runs[] = {
        // Started by way of a shell, by a forked child of the third.
        {.family = 1, .machine = 1, .process = 13, .ancestors = {12, 11}, .started_at_ns = 30},
        {.family = 2, .machine = 1, .process = 11, .started_at_ns = 20},
        {.family = 2, .machine = 1, .process = 10, .ancestors = {9}, .started_at_ns = 10},
        // The third again, after an exec.
        {.family = 3, .machine = 1, .process = 10, .ancestors = {9}, .started_at_ns = 40},
        // Another command of the same shell, the same keys on another machine, and two old files.
        {.family = 4, .machine = 1, .process = 14, .ancestors = {9}, .started_at_ns = 50},
        {.family = 5, .machine = 3, .process = 10, .ancestors = {11}, .started_at_ns = 60},
        {.rank = 1},
        {.rank = 2},
    };
    assert_families(runs, "22224500");
}

#define RANK(id, number, size, start, end, ...)                                                    \
    {                                                                                              \
        .family = (id), .rank = (number), .ranks = (size), .started_at_ns = (start),               \
        .written_at_ns = (end), __VA_ARGS__                                                        \
    }

static void joins_ranks_that_overlap(void **state)
{
    (void)state;
    struct mcx_run runs[] = {
        RANK(1, 3, 3, 10, 20), // left by an earlier job
        RANK(2, 1, 3, 31, 50),
        RANK(3, 2, 3, 32, 33),
        RANK(4, 3, 3, 40, 41),
        RANK(5, 1, 2, 35, 45), // a job of another size
        RANK(6, 2, 3, 35, 45, .flags = MCX_RUN_NAMED_JOB),
    };
    assert_families(runs, "122256");
}

// A /proc with two processes, of which the second has ended and not been waited for.
static bool read_proc(const char *path, char *text, size_t capacity)
{
    static const char tail[] = "0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 4321 0\n";
    if (strcmp(path, "/proc/70/stat") == 0)
        return snprintf(text, capacity, "70 (a) Z 1 (b) S 69 %s", tail) > 0;
    return strcmp(path, "/proc/71/stat") == 0 &&
           snprintf(text, capacity, "71 (c) Z 69 %s", tail) > 0;
}

static enum mcx_presence presence(uint64_t machine, uint64_t pid, uint64_t start, uint64_t age)
{
    struct mcx_run run = {
        .machine = machine, .process = pid << 32 | start, .written_at_ns = 100 * SECOND};
    return mcx_presence_of(&run, read_proc, run.written_at_ns + age);
}

static void finds_processes(void **state)
{
    (void)state;
    const uint64_t here = mcx_machine_key(read_proc);
    assert_int_equal(mcx_process_look_up(read_proc, 70).parent, 69);
    assert_int_equal(presence(here, 70, 4321, 60 * SECOND), MCX_PRESENT);
    assert_int_equal(presence(here, 70, 4320, 0), MCX_GONE);
    assert_int_equal(presence(here, 71, 4321, 0), MCX_GONE);
    assert_int_equal(presence(here, 72, 4321, 0), MCX_GONE);
    assert_int_equal(presence(here + 2, 70, 4320, SECOND), MCX_ELSEWHERE);
    assert_int_equal(presence(here + 2, 70, 4320, -SECOND), MCX_ELSEWHERE);
    assert_int_equal(presence(here + 2, 70, 4320, 60 * SECOND), MCX_SILENT);
    assert_int_equal(presence(here, 0, 0, SECOND), MCX_ELSEWHERE);
    assert_int_equal(presence(0, 0, 0, SECOND), MCX_GONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joins_across_fork_and_exec),
        cmocka_unit_test(joins_ranks_that_overlap),
        cmocka_unit_test(finds_processes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
