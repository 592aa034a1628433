// Dividing measured time. The timer has not been started, so a tick is a nanosecond.
#include "libmcount/output/split.h"
#include "libmcount/records/samples.h"
#include "libmcount/track/costs.h"
#include "tests/unit/records.h"

#define MS UINT64_C(1000000)

static struct mcx_thread *thread;
static struct mcx_shares shares;

static struct mcx_edge *new_edge(struct mcx_path *caller, size_t function)
{
    static uintptr_t from = 4096;
    struct mcx_arc *arc = mcx_arc_for(&thread->records, &sites[function], 4096 + function, from++);
    struct mcx_edge *edge = mcx_arc_edge_for(
        &thread->records, arc, &(struct mcx_call){&sites[function], caller, caller, caller});
    edge->path->stats->entered = true;
    return edge;
}

static struct mcx_path *timed(struct mcx_path *caller, size_t function, uint64_t calls,
                              uint64_t ticks)
{
    struct mcx_edge *edge = new_edge(caller, function);
    edge->timed += calls;
    edge->path->ticks += ticks;
    return edge->path;
}

static struct mcx_path *counted(struct mcx_path *caller, size_t function, uint64_t calls,
                                uint32_t mean_ticks)
{
    const struct mcx_edge *edge = new_edge(caller, function);
    mcx_counter_allow(edge->arc->counter, (unsigned)calls, 0);
    mcx_edge_note_counting(edge);
    functions[function].mean_cost = mean_ticks * MCX_COST_UNIT;
    return edge->path;
}

static void sample(struct mcx_path *timed_path, struct mcx_path *path, int count, uint64_t weight)
{
    while (count-- > 0)
        mcx_sample_add(&thread->records,
                       &(struct mcx_finding){.timed_path = timed_path, .path = path}, weight,
                       false);
}

static void split(void)
{
    struct mcx_arena *arena = &thread->records.arena;
    const struct mcx_snapshot snapshot = mcx_snapshot_of(thread);
    struct mcx_call_list calls;
    shares = (struct mcx_shares){NULL, NULL, 0, 0};
    assert_true(MCX_NEW_ARRAY(arena, shares.self, snapshot.paths) &&
                MCX_NEW_ARRAY(arena, shares.traits, snapshot.paths));
    const uint64_t before = mcx_records_fingerprint(&thread->records);
    assert_true(mcx_call_list_open(&calls, &snapshot, arena) && mcx_split(&shares, &calls, arena));
    assert_true(mcx_records_fingerprint(&thread->records) == before);
}

static struct mcx_path *begin(struct mcx_costs costs)
{
    if (thread)
        mcx_thread_free(thread);
    thread = new_thread();
    mcx_costs_set(false, costs);
    return thread->records.root;
}

TEST(the_hooks_cost_leaves_the_function_and_its_caller)
{
    struct mcx_path *root =
        begin((struct mcx_costs){0, UINT64_C(10) * MCX_COST_UNIT, UINT64_C(30) * MCX_COST_UNIT, 0});
    struct mcx_path *outer = timed(root, 0, 1, 50000), *inner = timed(outer, 1, 1000, 70000);
    split();
    assert_int_equal(shares.self[inner->number], 60000);
    assert_int_equal(shares.self[outer->number], 50000 - 30000 - 10);
    assert_int_equal(shares.overhead, 40010);
    assert_int_equal(shares.divided | shares.traits[outer->number] | shares.traits[inner->number],
                     0);
}

TEST(samples_divide_by_their_weight)
{
    struct mcx_path *outer = timed(begin((struct mcx_costs){0}), 0, 1, 100 * MS);
    struct mcx_path *first = counted(outer, 1, 1000, 5), *second = counted(outer, 2, 1000, 900);
    sample(outer, first, 10, 6 * MS);
    sample(outer, second, 20, 1 * MS);
    sample(outer, outer, 5, 3 * MS);
    sample(outer, NULL, 5, 1 * MS);
    split();
    assert_int_equal(shares.self[first->number], 60 * MS);
    assert_int_equal(shares.self[second->number], 20 * MS);
    assert_int_equal(shares.self[outer->number], 15 * MS);
    assert_int_equal(shares.overhead, 5 * MS);
    assert_int_equal(shares.divided, 100 * MS);
    assert_true(shares.traits[outer->number] & shares.traits[first->number] & MCX_TRAIT_SPLIT);
}

TEST(without_samples_earlier_means_divide)
{
    struct mcx_path *outer = timed(begin((struct mcx_costs){0}), 0, 1, MS);
    struct mcx_path *inner = counted(outer, 1, 1000, 300);
    split();
    assert_int_equal(shares.self[inner->number], 300000);
    assert_int_equal(shares.self[outer->number], 700000);
}

TEST(a_few_samples_outweigh_a_mean_that_claims_far_too_much)
{
    struct mcx_path *outer = timed(begin((struct mcx_costs){0}), 0, 1, 32 * MS);
    struct mcx_path *inner = counted(outer, 1, 3000, 300000);
    sample(outer, outer, 4, 8 * MS);
    split();
    assert_in_range(shares.self[inner->number], 0, MS);
    assert_in_range(shares.self[outer->number], 31 * MS, 32 * MS);
}

TEST(samples_leave_measured_time_alone)
{
    struct mcx_path *outer = timed(begin((struct mcx_costs){0}), 0, 1, 100 * MS);
    struct mcx_path *inner = timed(outer, 1, 1, 7 * MS);
    // As if they had all come just before its hook.
    sample(outer, inner, 25, 4 * MS);
    split();
    assert_int_equal(shares.self[outer->number], 100 * MS);
    assert_int_equal(shares.self[inner->number], 7 * MS);
}

TEST(time_is_moved_and_never_made)
{
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        struct mcx_path *paths[32] = {begin((struct mcx_costs){
            0, random_size(&seed, 16), random_size(&seed, 16), random_size(&seed, 12)})};
        uint64_t measured = 0;
        for (size_t i = 1; i < MCX_COUNT_OF(paths); i++) {
            struct mcx_path *caller = paths[random_below(&seed, i)];
            const uint64_t ticks = random_size(&seed, 44);
            measured += ticks;
            paths[i] = timed(caller, random_below(&seed, 8), random_size(&seed, 30), ticks);
            struct mcx_path *tiny =
                counted(caller, 8 + random_below(&seed, 8), 1 + random_size(&seed, 31),
                        (uint32_t)random_size(&seed, 12));
            sample(caller, i % 3 ? tiny : NULL, (int)random_below(&seed, 12),
                   random_size(&seed, 32));
        }
        split();
        uint64_t given = shares.overhead;
        for (size_t i = 0; i < thread->records.paths.pool.count; i++) {
            assert_true(shares.self[i] <= measured);
            given += shares.self[i];
        }
        assert_true(given == measured);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hooks_cost_leaves_the_function_and_its_caller),
        cmocka_unit_test(samples_divide_by_their_weight),
        cmocka_unit_test(without_samples_earlier_means_divide),
        cmocka_unit_test(a_few_samples_outweigh_a_mean_that_claims_far_too_much),
        cmocka_unit_test(samples_leave_measured_time_alone),
        cmocka_unit_test(time_is_moved_and_never_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
