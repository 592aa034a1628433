// No layout of addresses makes one record stand for two calls.
#include "libmcount/base/map.h"
#include "tests/unit/records.h"

#include <pthread.h>

enum { KEYS = 3000, FAMILIES = 7, ROUNDS = 4 * FAMILIES };

// Each family defeats one way of squeezing two addresses into fewer bits.
static struct mcx_key chosen_key(struct mcx_key origin, unsigned family, uintptr_t n)
{
    const uintptr_t half = (uintptr_t)1 << 4 * sizeof n;
    switch (family % FAMILIES) {
    case 0: // the same hash
        return MCX_KEY(origin.first + n, origin.second - n * MCX_FIRST_FACTOR);
    case 1: // the same hash and the same low bits
        return MCX_KEY(origin.first + n * 1024, origin.second - n * 1024 * MCX_FIRST_FACTOR);
    case 2: // the same sum
        return MCX_KEY(origin.first + n, origin.second - n);
    case 3: // the same low halves
        return MCX_KEY(origin.first + n / 2 * half, origin.second + n % 2 * half);
    case 4: // the same two words
        return n % 2 ? MCX_KEY(origin.second + n / 2, origin.first)
                     : MCX_KEY(origin.first, origin.second + n / 2);
    case 5: // the same exclusive or
        return MCX_KEY(origin.first ^ n << 4, origin.second ^ n << 4);
    default: // the same hash in the table of counters
        return MCX_KEY(origin.first + n * MCX_COUNTER_FROM_FACTOR,
                       origin.second - n * MCX_COUNTER_PC_FACTOR);
    }
}

static struct mcx_key random_origin(uint64_t *seed)
{
    const uintptr_t first = (uintptr_t)random_bits(seed) >> 4 | 1 << 24;
    return MCX_KEY(first, first + ((uintptr_t)1 << 27));
}

// An arc has a record in each table in which it was called, and their counts add up.
static void check_arcs(struct mcx_key origin, unsigned family, size_t count)
{
    enum { PASSES = 6 };
    struct mcx_thread *thread = new_thread();
    struct mcx_records *records = &thread->records;
    for (size_t i = 0; i < PASSES * count; i++) {
        const struct mcx_key key = chosen_key(origin, family, i % count);
        const struct mcx_arc *arc = mcx_arc_for(records, sites, key.first, key.second);
        assert_true(mcx_same_key(arc->counter->key, key));
        mcx_counter_allow(arc->counter, 1, (unsigned)i % MCX_MOST_CALLS_LEFT);
    }
    assert_int_equal(mcx_calls_made(records), PASSES * count);
    assert_in_range(records->arcs.count, count, 3 * count);
    for (size_t n = 0; n < count; n++)
        assert_non_null(mcx_counter_find(records->counters, chosen_key(origin, family, n)));
    assert_null(mcx_counter_find(records->counters, chosen_key(origin, family, count)));
    mcx_thread_free(thread);
}

TEST(a_count_that_would_wrap_round_goes_on_in_a_new_record)
{
    struct mcx_thread *thread = new_thread();
    const struct mcx_arc *arc = mcx_arc_for(&thread->records, sites, 4096, 8192);
    for (unsigned i = 0; i < 1U << 16; i++)
        mcx_counter_allow(arc->counter, 1U << 31, 7);
    assert_true(mcx_counter_calls(arc->counter) == UINT64_C(1) << 47);
    assert_ptr_not_equal(mcx_arc_for(&thread->records, sites, 4096, 8192), arc);
    mcx_thread_free(thread);
}

TEST(each_pair_of_addresses_has_its_own_counter)
{
    uint64_t seed = 1;
    for (unsigned round = 0; round < ROUNDS; round++)
        check_arcs(random_origin(&seed), round,
                   2 + random_below(&seed, round < FAMILIES ? KEYS / 3 : 300));
}

TEST(an_outgrown_table_finds_the_right_record_or_none)
{
    enum { COUNT = 20000 };
    static struct mcx_key keys[COUNT];
    struct mcx_arena arena = {NULL, NULL};
    struct mcx_table *table = MCX_NO_TABLE, *old[32];
    size_t tables = 0;
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT; i++) {
        old[tables] = table;
        assert_true(mcx_table_reserve(&table, &arena, MCX_SPARSE));
        tables += table != old[tables];
        keys[i] = random_origin(&seed);
        mcx_table_add(table, &keys[i]);
    }
    assert_true(tables > 8);
    for (size_t i = 0; i < COUNT; i++) {
        assert_ptr_equal(mcx_table_find(table, keys[i]), &keys[i]);
        const void *found = mcx_table_find(old[i % tables], keys[i]);
        assert_true(!found || found == &keys[i]);
    }
    const struct mcx_key retired = keys[7];
    keys[7].first = MCX_RETIRED;
    assert_null(mcx_table_find(table, retired));
    mcx_arena_release(arena);
}

static struct mcx_map map;

struct adder {
    struct mcx_entry entries[KEYS];
    struct mcx_entry *winners[KEYS];
};

static void *add_all(void *argument)
{
    struct adder *adder = argument;
    for (size_t n = 0; n < KEYS; n++) {
        adder->entries[n].key = chosen_key(MCX_KEY(1 << 24, 1 << 28), 0, n);
        adder->winners[n] = mcx_map_add(&map, &adder->entries[n]);
    }
    return NULL;
}

TEST(threads_that_add_one_key_get_one_entry)
{
    static struct adder adders[4];
    pthread_t threads[MCX_COUNT_OF(adders)];
    for (size_t i = 0; i < MCX_COUNT_OF(adders); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, add_all, &adders[i]), 0);
    for (size_t i = 0; i < MCX_COUNT_OF(adders); i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (size_t n = 0; n < KEYS; n++) {
        const struct mcx_entry *entry = mcx_map_find(&map, adders[0].entries[n].key);
        assert_true(mcx_same_key(entry->key, adders[0].entries[n].key));
        for (size_t i = 0; i < MCX_COUNT_OF(adders); i++)
            assert_ptr_equal(adders[i].winners[n], entry);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pair_of_addresses_has_its_own_counter),
        cmocka_unit_test(a_count_that_would_wrap_round_goes_on_in_a_new_record),
        cmocka_unit_test(an_outgrown_table_finds_the_right_record_or_none),
        cmocka_unit_test(threads_that_add_one_key_get_one_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
