// A thread's tree of call paths, and its functions' records.
#include "libmcount/base/losses.h"
#include "libmcount/records/latency.h"
#include "tests/unit/records.h"

static uint64_t functions_on(const struct mcx_path *path)
{
    uint64_t set = 0;
    for (; path && path->number; path = path->parent)
        set |= UINT64_C(1) << path->stats->function->number;
    return set;
}

// Inclusive times are right only if this holds, however recursion is folded.
TEST(a_path_has_just_the_functions_that_are_on_the_stack)
{
    enum { DEEPEST = 40 };
    uint64_t seed = 1;
    for (size_t kinds = 1; kinds <= 64; kinds *= 2) {
        struct mcx_thread *thread = new_thread();
        struct mcx_path *stack[DEEPEST + 1] = {thread->records.root};
        uint64_t on_stack[DEEPEST + 1] = {0};
        size_t depth = 0;
        for (int step = 0; step < 20000; step++) {
            if (depth == DEEPEST || (depth > 0 && random_below(&seed, 2))) {
                depth--;
                continue;
            }
            struct mcx_function *function = &functions[random_below(&seed, kinds)];
            struct mcx_path *path = mcx_path_to(&thread->records, stack[depth], function);
            const uint32_t count = thread->records.paths.pool.count;
            assert_ptr_equal(mcx_path_to(&thread->records, stack[depth], function), path);
            assert_int_equal(thread->records.paths.pool.count, count);

            on_stack[depth + 1] = on_stack[depth] | UINT64_C(1) << function->number;
            stack[++depth] = path;
            assert_ptr_equal(path->stats->function, function);
            assert_true(functions_on(path) == on_stack[depth]);
            assert_int_equal(path->distinct, __builtin_popcountll(on_stack[depth]));
            assert_true(path->parent->number < path->number);
        }
        mcx_thread_free(thread);
    }
}

TEST(recursion_makes_few_paths)
{
    struct mcx_thread *thread = new_thread();
    struct mcx_path *path = thread->records.root;
    for (size_t depth = 0; depth < 30000; depth++)
        path = mcx_path_to(&thread->records, path, &functions[depth % 3]);
    assert_in_range(thread->records.paths.pool.count, 4, 6);
    mcx_thread_free(thread);
}

TEST(a_function_has_the_ticks_of_all_its_paths)
{
    struct mcx_thread *thread = new_thread();
    struct mcx_records *records = &thread->records;
    for (size_t round = 0; round < 2; round++)
        for (size_t i = 1; i <= 100; i++)
            mcx_path_to(records, mcx_path_to(records, records->root, &functions[i]), functions)
                ->ticks += i;
    assert_int_equal(mcx_stats_of(records, functions)->path_count, 100);
    assert_int_equal(mcx_stats_ticks(records, mcx_stats_of(records, functions)), 2 * 5050);
    mcx_thread_free(thread);
}

TEST(a_path_that_is_too_deep_starts_again_and_says_so)
{
    struct mcx_thread *thread = new_thread();
    struct mcx_path *path = thread->records.root;
    const uint64_t lost = mcx_lost(MCX_LOSS_PATHS);
    for (size_t i = 0; i < FUNCTIONS; i++) {
        path = mcx_path_to(&thread->records, path, &functions[i]);
        assert_int_equal(path->parent == NULL, i == MCX_DEEPEST_PATH);
    }
    assert_int_equal(mcx_lost(MCX_LOSS_PATHS), lost + 1);
    mcx_thread_free(thread);
}

TEST(the_number_of_paths_is_bounded)
{
    struct mcx_thread *thread = new_thread();
    struct mcx_records *records = &thread->records;
    for (size_t i = 0; i < 600; i++) {
        struct mcx_path *caller = mcx_path_to(records, records->root, &functions[i]);
        for (size_t j = 0; j < 600; j++)
            assert_ptr_equal(mcx_path_to(records, caller, &functions[j])->stats->function,
                             &functions[j]);
    }
    assert_in_range(records->paths.pool.count, MCX_MOST_PATHS, MCX_MOST_PATHS + 600);
    mcx_thread_free(thread);
}

// Otherwise every later call of that length would take the slow path.
TEST(a_full_bucket_is_emptied_by_a_call_of_another_length)
{
    enum { SHORT = 20, LONGER = 200 };
    struct mcx_thread *thread = new_thread();
    struct mcx_stats *stats = mcx_stats_for(&thread->records, &functions[0]);
    uint64_t calls = 0;
    while (mcx_latency_add_quickly(stats, SHORT))
        calls++;
    mcx_latency_add(&thread->records, stats, LONGER);
    assert_true(mcx_latency_add_quickly(stats, SHORT));
    assert_int_equal(thread->records.buckets.pool.count, 1);
    assert_int_equal(MCX_AT(thread->records.buckets.pool, mcx_bucket, 0)->count, calls);
    mcx_thread_free(thread);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_has_just_the_functions_that_are_on_the_stack),
        cmocka_unit_test(a_full_bucket_is_emptied_by_a_call_of_another_length),
        cmocka_unit_test(recursion_makes_few_paths),
        cmocka_unit_test(a_function_has_the_ticks_of_all_its_paths),
        cmocka_unit_test(a_path_that_is_too_deep_starts_again_and_says_so),
        cmocka_unit_test(the_number_of_paths_is_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
